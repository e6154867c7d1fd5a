//! LLVM's answers to the questions in `tests/cases`, or in the directory `IRATTR_CASES`. Those of
//! LLVM 22 are in the directory itself, and those of 23 in its folder `23`.

use std::path::PathBuf;

use irattr::rules::{self, Rules, Safety};
use irattr::text::{Parser, Printer};
use irattr::{AttrBuilder, AttrList, Attrs, Context, Kind, Place, Release, Route, module};
use serde_json::{Value, json};

#[path = "conformance/reasoning.rs"]
mod reasoning;

type Failure = Box<dyn std::error::Error>;

/// Runs every case of a file. `answer` returns fields, which must equal the case's own.
fn check(file: &str, answer: impl Fn(&Context, &Value) -> Result<Value, Failure>) {
    let checked_in = || concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases").into();
    let directory = std::env::var_os("IRATTR_CASES").map_or_else(checked_in, PathBuf::from);
    let path = directory.join(format!("{file}.jsonl"));
    let cases = std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));

    let ctx = Context::new();
    let (mut asked, mut failures) = (0, Vec::new());
    for line in cases.lines().filter(|line| !line.is_empty()) {
        let case: Value = serde_json::from_str(line).unwrap();
        // These need a data layout, a calling convention or the like.
        if case.get("needs").is_some() {
            continue;
        }
        asked += 1;
        let agrees = |ours: &Value| ours.as_object().unwrap().iter().all(|(k, v)| case[k] == *v);
        match answer(&ctx, &case) {
            Ok(ours) if agrees(&ours) => {}
            Ok(ours) => failures.push(format!("LLVM: {case}\nours: {ours}")),
            Err(error) => failures.push(format!("LLVM: {case}\nours: {error}")),
        }
    }
    assert!(asked > 0, "{path:?} has no cases");
    let shown = failures[..failures.len().min(20)].join("\n\n");
    assert!(failures.is_empty(), "{} of {asked} cases fail:\n\n{shown}", failures.len());
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// A set that LLVM has printed. Its edits put kinds at any place, so no place is checked.
fn set(value: &Value) -> Result<AttrBuilder, Failure> {
    Ok(string(value).parse()?)
}

fn place(value: &Value) -> Place {
    match string(value) {
        "fn" => Place::Function,
        "ret" => Place::Return,
        arg => Place::Param(arg["arg".len()..].parse().unwrap_or(0)),
    }
}

fn list(ctx: &Context, value: &Value) -> Result<AttrList, Failure> {
    let args = (0..).map(Place::Param).zip(value["args"].as_array().unwrap());
    let places = [(Place::Function, &value["fn"]), (Place::Return, &value["ret"])];
    let sets = places.into_iter().chain(args).map(|(at, text)| Ok((at, ctx.intern(&*set(text)?))));
    Ok(AttrList::from_sets(ctx, sets.collect::<Result<Vec<_>, Failure>>()?))
}

/// The release whose answers are expected.
#[derive(Clone, Copy, PartialEq)]
enum Llvm {
    /// Asked through `Display` and the free functions of `rules`, which promise 22's answers.
    V22,
    V23,
}

impl Llvm {
    fn release(self) -> Release {
        if self == Llvm::V22 { Release::LLVM_22 } else { Release::LLVM_23 }
    }

    fn rules(self) -> Rules {
        Rules::of(self.release()).unwrap()
    }

    fn check(self, file: &str, answer: impl Fn(&Context, &Value) -> Result<Value, Failure>) {
        check(&if self == Llvm::V22 { file.to_owned() } else { format!("23/{file}") }, answer);
    }

    fn print(self, printer: Printer<'_>, place: Place, attrs: &Attrs) -> String {
        if self == Llvm::V22 {
            return printer.print(attrs);
        }
        let route = Route::new().writer(self.release()).reader(self.release());
        let printed = printer.print_for(route, place, attrs).unwrap();
        assert_eq!(printed.losses(), []);
        printed.to_string()
    }

    fn to_json(self, list: &AttrList) -> Value {
        match self {
            Llvm::V22 => to_json(list),
            Llvm::V23 => json_of(list, |place| self.print(Printer::new(), place, list.get(place))),
        }
    }
}

fn to_json(list: &AttrList) -> Value {
    json_of(list, |place| list.get(place).as_str().to_owned())
}

fn json_of(list: &AttrList, text: impl Fn(Place) -> String) -> Value {
    let count = match list.iter().next_back() {
        Some((Place::Param(last), _)) => last + 1,
        _ => 0,
    };
    let args = Vec::from_iter((0..count).map(Place::Param).map(&text));
    json!({"fn": text(Place::Function), "ret": text(Place::Return), "args": args})
}

fn check_text(llvm: Llvm) {
    llvm.check("text", |ctx, case| {
        let (mut parser, place) = match string(&case["place"]) {
            "fn" => (Parser::declaration(), Place::Function),
            "group" => (Parser::group(), Place::Function),
            _ => (Parser::new(place(&case["place"])), place(&case["place"])),
        };
        let input = string(&case["input"]);
        let unpinned = parser.parse(input);
        let Ok(mut attrs) = parser.route(llvm.release()).parse(input) else {
            // Without a pin it takes what 23 takes, and no more.
            return Ok(json!({"error": llvm == Llvm::V22 || unpinned.is_err()}));
        };
        assert_eq!(unpinned?, attrs);
        let on_function = place == Place::Function;
        let function_align = attrs.alignment().filter(|_| on_function);
        if on_function {
            attrs.remove(Kind::ALIGN);
        }
        Ok(json!({
            "inline": llvm.print(Printer::new(), place, &ctx.intern(&attrs)),
            "group": llvm.print(Printer::group(), place, &attrs),
            "function_align": function_align.map(|align| align.bytes()),
        }))
    });
}

fn check_edits(llvm: Llvm) {
    llvm.check("edits", |ctx, case| {
        let mut list = list(ctx, &case["start"])?;
        let mut steps = case["steps"].clone();
        for step in steps.as_array_mut().unwrap() {
            let place = place(&step["place"]);
            match (string(&step["op"]), step["kind"].as_str()) {
                ("add", _) => set(&step["attrs"])?.iter().for_each(|a| list.add(ctx, place, a)),
                ("remove", Some(kind)) => list.remove(ctx, place, Kind::from_name(kind)?),
                ("remove", None) => list.remove(ctx, place, string(&step["key"]).as_bytes()),
                ("clear", _) => list.clear(ctx, place),
                (op, _) => return Err(format!("unknown operation {op}").into()),
            }
            step["list"] = llvm.to_json(&list);
        }
        Ok(json!({"steps": steps}))
    });
}

fn check_verify(llvm: Llvm) {
    llvm.check("verify", |ctx, case| {
        match module::Reader::new().read(ctx, string(&case["signature"])) {
            Ok(modules) => {
                let sites = modules[0].functions().iter().flat_map(module::Function::sites);
                let passes = |rules: Rules| {
                    let mut sites = sites.clone();
                    sites.all(|site| {
                        rules.verify(site.attrs(), site.signature().unwrap()).is_empty()
                    })
                };
                let ok = passes(llvm.rules());
                assert!(!ok || passes(Rules::ANY), "{case}");
                Ok(json!({"ok": ok}))
            }
            Err(_) => Ok(json!({"ok": false})),
        }
    });
}

fn check_incompatible(llvm: Llvm) {
    llvm.check("incompatible", |_, case| {
        let mask = if case["mask"] == "ub-implying" {
            rules::ub_implying()
        } else {
            let safety = match string(&case["safety"]) {
                "safe" => Safety::SAFE_TO_DROP,
                "unsafe" => Safety::UNSAFE_TO_DROP,
                _ => Safety::ALL,
            };
            rules::incompatible(string(&case["type"]).parse()?, &*set(&case["attrs"])?, safety)
        };
        let kinds = match llvm {
            Llvm::V22 => {
                Vec::from_iter(mask.kinds().filter(|kind| kind.first_release() <= llvm.release()))
            }
            Llvm::V23 => Vec::from_iter(llvm.release().kinds().filter(|kind| mask.has(*kind))),
        };
        Ok(json!({"kinds": Vec::from_iter(kinds.into_iter().map(Kind::name))}))
    });
}

fn check_intersect(llvm: Llvm) {
    llvm.check("intersect", |ctx, case| {
        let result = rules::intersect_lists(ctx, &list(ctx, &case["a"])?, &list(ctx, &case["b"])?);
        Ok(json!({"result": result.ok().as_ref().map(|list| llvm.to_json(list))}))
    });
}

fn check_inline(llvm: Llvm) {
    llvm.check("inline", |_, case| {
        let (caller, callee) = (set(&case["caller"])?, set(&case["callee"])?);
        let merged = llvm.rules().merge_for_inlining(&caller, &callee);
        let merged = llvm.print(Printer::new(), Place::Function, &merged);
        // The case asks for one step of the decision, which these would skip or add to.
        let [caller, callee] = [caller, callee].map(|set| {
            let is_of_other_step = |attr: &irattr::Attr| {
                matches!(attr.kind(), Some(Kind::ALWAYS_INLINE | Kind::NULL_POINTER_IS_VALID))
                    || attr.key().is_some_and(|key| key.starts_with(b"no-builtin"))
            };
            AttrBuilder::from_iter(set.iter().filter(|attr| !is_of_other_step(attr)))
        });
        let decision = llvm.rules().inline_decision(&caller, &AttrBuilder::new(), &callee);
        let is_conflict =
            |reason: &_| matches!(reason, irattr::reason::InlineReason::Incompatible(_));
        let compatible = !decision.reasons().iter().any(is_conflict);
        Ok(json!({"compatible": compatible, "merged": merged, "outlined": merged}))
    });
}

#[test]
fn call() {
    check("call", reasoning::call);
}

#[test]
fn propagate() {
    check("propagate", reasoning::propagate);
}

macro_rules! for_both_releases {
    ($($check:ident: $name:ident $name_23:ident;)+) => {$(
        #[test]
        fn $name() {
            $check(Llvm::V22);
        }

        #[test]
        fn $name_23() {
            $check(Llvm::V23);
        }
    )+};
}

for_both_releases! {
    check_text: text text_23;
    check_edits: edits edits_23;
    check_verify: verify verify_23;
    check_incompatible: incompatible incompatible_23;
    check_intersect: intersect intersect_23;
    check_inline: inline inline_23;
}
