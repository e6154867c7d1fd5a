//! LLVM 22's answers to the questions in `tests/cases`, or in the directory `IRATTR_CASES`.

use std::path::PathBuf;

use irattr::rules::{self, Safety};
use irattr::text::{Parser, Printer};
use irattr::{AttrBuilder, AttrList, Context, Kind, Place, module};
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

fn to_json(list: &AttrList) -> Value {
    let count = match list.iter().next_back() {
        Some((Place::Param(last), _)) => last + 1,
        _ => 0,
    };
    let text = |place| list.get(place).as_str();
    let args = Vec::from_iter((0..count).map(Place::Param).map(text));
    json!({"fn": text(Place::Function), "ret": text(Place::Return), "args": args})
}

#[test]
fn text() {
    check("text", |ctx, case| {
        let (mut parser, on_function) = match string(&case["place"]) {
            "fn" => (Parser::declaration(), true),
            "group" => (Parser::group(), true),
            _ => (Parser::new(place(&case["place"])), false),
        };
        let Ok(mut attrs) = parser.parse(string(&case["input"])) else {
            return Ok(json!({"error": true}));
        };
        let function_align = attrs.alignment().filter(|_| on_function);
        if on_function {
            attrs.remove(Kind::ALIGN);
        }
        Ok(json!({
            "inline": ctx.intern(&attrs).as_str(),
            "group": Printer::group().print(&attrs),
            "function_align": function_align.map(|align| align.bytes()),
        }))
    });
}

#[test]
fn edits() {
    check("edits", |ctx, case| {
        let mut list = list(ctx, &case["start"])?;
        let mut steps = case["steps"].clone();
        for step in steps.as_array_mut().unwrap() {
            let place = place(&step["place"]);
            match (string(&step["op"]), step["kind"].as_str()) {
                ("add", _) => set(&step["attrs"])?.iter().for_each(|a| list.add(ctx, place, a)),
                ("remove", Some(kind)) => list.remove(ctx, place, Kind::from_name(kind)?),
                ("remove", None) => list.remove(ctx, place, string(&step["key"])),
                ("clear", _) => list.clear(ctx, place),
                (op, _) => return Err(format!("unknown operation {op}").into()),
            }
            step["list"] = to_json(&list);
        }
        Ok(json!({"steps": steps}))
    });
}

#[test]
fn verify() {
    check("verify", |ctx, case| {
        match module::Reader::new().signatures(true).read(ctx, string(&case["signature"])) {
            Ok(modules) => {
                let mut sites = modules[0].functions().iter().flat_map(module::Function::sites);
                Ok(json!({"ok": sites.all(|site| site.verify().unwrap().is_empty())}))
            }
            Err(_) => Ok(json!({"ok": false})),
        }
    });
}

#[test]
fn incompatible() {
    check("incompatible", |_, case| {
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
        Ok(json!({"kinds": Vec::from_iter(mask.kinds().map(Kind::name))}))
    });
}

#[test]
fn intersect() {
    check("intersect", |ctx, case| {
        let result = rules::intersect_lists(ctx, &list(ctx, &case["a"])?, &list(ctx, &case["b"])?);
        Ok(json!({"result": result.ok().as_ref().map(to_json)}))
    });
}

#[test]
fn inline() {
    check("inline", |_, case| {
        let (caller, callee) = (set(&case["caller"])?, set(&case["callee"])?);
        Ok(json!({
            "compatible": rules::inline_compatible(&caller, &callee).is_ok(),
            "merged": rules::merge_for_inlining(&caller, &callee).to_string(),
            "outlined": rules::merge_for_outlining(&caller, &callee).to_string(),
        }))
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
