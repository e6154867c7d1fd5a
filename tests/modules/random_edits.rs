//! Random edits of real modules, against the same edits of their lists.

use fastrand::Rng;
use irattr::module::{Edit, Module, Site};
use irattr::rules::{Rules, abi_match};
use irattr::text::Printer;
use irattr::{Attr, AttrBuilder, AttrList, Context, Kind, Place};

use crate::support::{attrs, data, file, read, release, sites};

enum Step {
    Remove(Option<Place>, Attr),
    Add(Place, Attr),
}

struct Case {
    /// Empty for all.
    functions: Vec<String>,
    calls: bool,
    steps: Vec<Step>,
}

const FOR_FUNCTIONS: &str = r#"cold noinline nounwind alignstack(32) memory(argmem: read) uwtable "k"="v" "target-cpu"="z""#;
const FOR_VALUES: &str = r#"inreg noundef nonnull align 64 dereferenceable(3) "k"="a\22b""#;

fn is_named_like(a: &Attr, b: &Attr) -> bool {
    (a.kind(), a.key()) == (b.kind(), b.key())
}

impl Case {
    fn random(rng: &mut Rng, module: &Module) -> Case {
        let names = Vec::from_iter(module.functions().iter().map(|it| it.name().to_owned()));
        let sets = module.lists().flat_map(AttrList::iter);
        let present =
            Vec::from_iter(sets.flat_map(|(place, set)| set.iter().map(move |it| (place, it))));
        // Whether an `align` may go depends on its neighbours, which has tests of its own.
        let present =
            Vec::from_iter(present.into_iter().filter(|(_, it)| it.kind() != Some(Kind::ALIGN)));
        let functions =
            Vec::from_iter((0..rng.usize(..3)).map(|_| rng.choice(&names).unwrap().clone()));
        let step = |_| match rng.u8(..4) {
            0 => Step::Add(
                Place::Function,
                rng.choice(Vec::from_iter(attrs(FOR_FUNCTIONS).iter())).unwrap(),
            ),
            1 if !functions.is_empty() => {
                let place = rng.choice([Place::Return, Place::Param(0), Place::Param(1)]).unwrap();
                Step::Add(place, rng.choice(Vec::from_iter(attrs(FOR_VALUES).iter())).unwrap())
            }
            _ => {
                let (place, attr) = rng.choice(&present).unwrap();
                Step::Remove((rng.u8(..4) == 0).then_some(*place), attr.clone())
            }
        };
        let steps = (0..1 + functions.len() + names.len() % 3).map(step).collect();
        Case { functions, calls: rng.bool(), steps }
    }

    fn edit(&self) -> Edit<'_> {
        let mut edit = Edit::new().calls(self.calls);
        for name in &self.functions {
            edit = edit.functions(name, move |function| function.name() == name);
        }
        self.steps.iter().fold(edit, |edit, step| match step {
            Step::Remove(place, like) => edit.remove_if(*place, |attr| is_named_like(attr, like)),
            Step::Add(place, attr) => edit.add(*place, &AttrBuilder::from([attr.clone()])),
        })
    }

    fn picks(&self, name: Option<&str>) -> bool {
        self.functions.is_empty() || self.functions.iter().any(|own| Some(own.as_str()) == name)
    }

    fn on_list(&self, ctx: &Context, list: &AttrList) -> AttrList {
        let mut list = list.clone();
        for step in &self.steps {
            match step {
                Step::Add(place, attr) => list.add(ctx, *place, attr.clone()),
                Step::Remove(place, like) => {
                    let all = Vec::from_iter(list.iter().map(|(place, _)| place));
                    for place in place.map_or(all, |place| vec![place]) {
                        match like.kind() {
                            Some(kind) => list.remove(ctx, place, kind),
                            None => list.remove(ctx, place, like.key().unwrap()),
                        }
                    }
                }
            }
        }
        list
    }

    /// The list of every site after the edit, but for the calls that only follow their callee.
    fn on_lists(&self, module: &Module) -> Vec<Option<AttrList>> {
        let ctx = Context::new();
        let mut lists = Vec::new();
        for function in module.functions() {
            let callee = |call| module.callee_of(call).map(|callee| callee.name());
            let own = self.picks(Some(function.name()));
            let own =
                if own { self.on_list(&ctx, function.attrs()) } else { function.attrs().clone() };
            lists.push(Some(own));
            lists.extend(function.calls().iter().map(|call| match self.picks(callee(call)) {
                true if self.calls => Some(self.on_list(&ctx, call.attrs())),
                true if callee(call).is_some() => None,
                _ => Some(call.attrs().clone()),
            }));
        }
        lists
    }
}

fn fault_count(module: &Module) -> usize {
    sites(module).map(|site| Rules::ANY.verify(site.attrs(), site.signature().unwrap()).len()).sum()
}

/// How many direct calls pass an argument otherwise than their callee takes it.
fn disagreeing_calls(module: &Module) -> usize {
    let disagrees = |call: &&Site| {
        let Some(callee) = module.callee_of(call) else { return false };
        let signature = callee.site().signature().unwrap();
        let params = (0..).take_while(|&at| signature.type_at(Place::Param(at)).is_some()).count();
        abi_match(call.attrs(), callee.attrs(), params as u32).is_err()
    };
    sites(module).filter(disagrees).count()
}

/// The lines that can hold no attribute, which no edit may touch.
fn other_lines(text: &[u8]) -> Vec<&[u8]> {
    let words = ["define ", "declare ", "call", "invoke ", "attributes ", "@"];
    let may_change =
        |line: &[u8]| words.iter().any(|word| String::from_utf8_lossy(line).contains(word));
    text.split_inclusive(|&byte| byte == b'\n').filter(|line| !may_change(line)).collect()
}

/// Applies `count` edits, and gives each new text to `also_check`.
pub(crate) fn check_random_edits(text: &[u8], count: u64, also_check: impl Fn(&[u8])) {
    let old = read(text);
    let mut applied = 0;
    for seed in 0..count {
        let case = Case::random(&mut Rng::with_seed(seed), &old);
        let expected = case.on_lists(&old);
        let edited = match case.edit().apply(text) {
            Ok(edited) => edited,
            Err(error) => {
                let is_faulty = |(site, list): (&Site, &Option<_>)| {
                    list.iter()
                        .any(|it| !Rules::ANY.verify(it, site.signature().unwrap()).is_empty())
                };
                let has_reason = sites(&old).zip(&expected).any(is_faulty)
                    || [
                        "there is no parameter",
                        "no function has a parameter",
                        "must agree with",
                        "`immarg`",
                    ]
                    .iter()
                    .any(|it| error.message().contains(it));
                assert!(has_reason, "seed {seed}: {error}");
                continue;
            }
        };
        let new_text = edited.to_vec();
        let new = read(&new_text);
        let is_expected =
            |(site, list): (&Site, &Option<_>)| list.iter().all(|it| it == site.attrs());
        assert!(sites(&new).zip(&expected).all(is_expected), "seed {seed}");
        assert_eq!(
            edited.is_changed(),
            !sites(&old).map(Site::attrs).eq(sites(&new).map(Site::attrs)),
            "seed {seed}"
        );
        assert!(disagreeing_calls(&new) <= disagreeing_calls(&old), "seed {seed}");
        assert_eq!(edited.is_changed(), new_text != text, "seed {seed}");
        assert!(
            new.globals().iter().map(|it| it.attrs()).eq(old.globals().iter().map(|it| it.attrs()))
        );
        assert!(
            new.functions()
                .iter()
                .map(|it| it.alignment())
                .eq(old.functions().iter().map(|it| it.alignment()))
        );
        assert!(fault_count(&new) == 0 && new.skipped().is_empty(), "seed {seed}");
        assert!(other_lines(&new_text) == other_lines(text), "seed {seed}");
        also_check(&new_text);
        applied += u64::from(edited.is_changed());
    }
    assert!(applied > count / 4, "only {applied} of {count} edits changed anything");
}

fn modules() -> [Vec<u8>; 4] {
    [
        file("samples/inventory.ll"),
        file("samples/inventory-O0.ll"),
        data("opaque.ll"),
        data("typed.ll"),
    ]
}

#[test]
fn editing_the_text_is_editing_the_lists() {
    modules().iter().for_each(|text| check_random_edits(text, 40, |_| {}));
}

#[test]
fn respelling_the_text_is_printing_each_set_for_the_release() {
    let ctx = Context::new();
    for (text, major) in modules().iter().flat_map(|text| (5..=23).map(move |major| (text, major)))
    {
        let (old, release) = (read(text), release(major));
        let printed = |site: &Site| {
            let route = old.route().site(site.kind()).reader(release);
            let print = |(place, set): (_, &irattr::AttrSet)| {
                Printer::new().print_for(route, place, set).map(|text| (place, text))
            };
            site.attrs().iter().map(print).collect::<Result<Vec<_>, _>>()
        };
        let expected: Result<Vec<_>, _> = sites(&old).map(printed).collect();
        let edited = Edit::new().for_release(release).attributes_only(true).apply(text);
        assert_eq!(edited.is_ok(), expected.is_ok(), "{release}");
        let (Ok(edited), Ok(expected)) = (edited, expected) else { continue };

        let new_text = edited.to_vec();
        for (site, places) in sites(&read(&new_text)).zip(&expected) {
            let mut kept = places.iter().filter(|(_, printed)| !printed.text().is_empty());
            assert_eq!(site.attrs().len(), kept.clone().count());
            assert!(kept.all(|(place, printed)| {
                let set = site.attrs().get(*place);
                // A bare `byval` is given its type again when a module is read.
                set.types().next().is_some() || ctx.parse(*place, printed.text()).unwrap() == set
            }));
        }
        let losses = expected.iter().flatten().map(|(_, printed)| printed.losses().len());
        assert_eq!(edited.losses().iter().map(|it| it.1).sum::<usize>(), losses.sum::<usize>());
    }
}
