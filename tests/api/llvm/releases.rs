//! What we print for a release, against its own `llvm-as`.

use std::collections::BTreeSet;

use fastrand::Rng;
use irattr::bitcode::Encoder;
use irattr::module::Reader;
use irattr::text::Printer;
use irattr::{Attr, AttrBuilder, AttrList, AttrView, Context, Kind, Place, Release, Type};

use crate::support::arbitrary::{self, PLACES, implies};
use crate::support::attrs;
use crate::support::llvm::{Job, records, releases_to_try, try_job};

/// For kinds whose random values the verifier would refuse, and forms that chance would miss.
const CHOSEN: &str = r#"byref(i32) byval(i32) elementtype(i32) inalloca(i32) preallocated(i32)
    sret(i32)
    byval({ ptr, [2 x float] })
    allockind("alloc,uninitialized,aligned") allocsize(0) vscale_range(1,16) captures(none)
    allockind("realloc,zeroed") allocsize(0,1) vscale_range(2,0) range(i32 0, 0)
    allockind("free") memory(none) align 4294967296
    memory(argmem: read, inaccessiblemem: read) "k" "frame-pointer"="reserved"
    memory(inaccessiblemem: write) "k\22"="\0A\FF" "frame-pointer"="non-leaf-no-reserve"
    memory(argmem: readwrite) "frame-pointer"="none""#;

/// Every kind at each of its places, with many values.
fn forms() -> Vec<(Place, Attr)> {
    let mut rng = Rng::with_seed(8);
    let mut all =
        Vec::from_iter(CHOSEN.lines().flat_map(|line| Vec::from_iter(attrs(line).iter())));
    for kind in Kind::all()
        .filter(|k| ![Kind::ALLOC_KIND, Kind::ALLOC_SIZE, Kind::VSCALE_RANGE].contains(k))
    {
        let values = (0..60).map(|_| arbitrary::of_kind(&mut rng, kind));
        all.extend(values.filter(|attr| !arbitrary::holds_type(attr)));
    }
    all.sort_by_key(Attr::to_string);
    all.dedup();
    assert!(Kind::all().all(|kind| all.iter().any(|attr| attr.kind() == Some(kind))));
    let pairs = all.iter().flat_map(|attr| PLACES.map(|place| (place, attr.clone())));
    pairs.filter(|(place, attr)| attr.kind().is_none_or(|kind| kind.allowed_at(*place))).collect()
}

/// A module whose last site has `text` at `place`, in surroundings that the verifier accepts.
fn site(n: usize, release: Release, place: Place, attr: &Attr, text: &str) -> String {
    let pointer = |to: &str| if release.major() < 15 { format!("{to}*") } else { "ptr".to_owned() };
    let ty = match (attr.kind(), attr.view()) {
        (_, AttrView::Range(range)) => format!("i{}", range.width()),
        (_, AttrView::Type(_, held)) => pointer(&held.to_string().replace("ptr", "i8*")),
        (Some(Kind::NO_FP_CLASS), _) => "float".to_owned(),
        (Some(Kind::ZERO_EXT | Kind::SIGN_EXT | Kind::ALLOC_ALIGN | Kind::IMM_ARG), _) => {
            "i32".into()
        }
        (Some(Kind::SWIFT_ERROR), _) => pointer("i8*"),
        _ => pointer("i32"),
    };
    let calling = |callee: String, call: String| {
        format!("declare {callee}\ndefine void @f{n}({ty} %p) {{ call {call}\n ret void }}")
    };
    match (attr.kind(), place) {
        (Some(Kind::BUILTIN), _) => {
            calling(format!("void @g{n}()"), format!("void @g{n}() {text}"))
        }
        (Some(Kind::ELEMENT_TYPE), Place::Return) => {
            calling(format!("{ty} @g{n}()"), format!("{text} {ty} @g{n}()"))
        }
        (Some(Kind::ELEMENT_TYPE), _) => {
            calling(format!("void @llvm.g{n}({ty})"), format!("void @llvm.g{n}({ty} {text} %p)"))
        }
        (Some(Kind::PREALLOCATED), Place::Function) => format!(
            "declare token @llvm.call.preallocated.setup(i32)
             declare {bytes} @llvm.call.preallocated.arg(token, i32)
             define void @f{n}() {{
               %t = call token @llvm.call.preallocated.setup(i32 1)
               call {bytes} @llvm.call.preallocated.arg(token %t, i32 0) {text}
               ret void
             }}",
            bytes = pointer("i8")
        ),
        (Some(Kind::IMM_ARG), _) => format!("declare void @llvm.f{n}({ty} {text})"),
        (Some(Kind::RETURNED), _) => format!("declare {ty} @f{n}({ty} {text})"),
        (_, Place::Function) => format!("declare {ty} @f{n}(i32, i32) unnamed_addr {text}"),
        (_, Place::Return) => format!("declare {text} {ty} @f{n}()"),
        (_, Place::Param(_)) => format!("declare void @f{n}({ty} {text})"),
    }
}

/// Whether `attr` is how some release says what `set` says otherwise. `meaning` looks at those.
fn is_respelling(attr: &Attr, set: &AttrBuilder) -> bool {
    match attr.key().map(|key| str::from_utf8(key).unwrap()) {
        Some("null-pointer-is-valid") => set.has(Kind::NULL_POINTER_IS_VALID),
        Some("nooutline") => set.has(Kind::NO_OUTLINE),
        Some("denormal-fp-math" | "denormal-fp-math-f32") => set.has(Kind::DENORMAL_FP_ENV),
        Some(key) => key.contains("frame-pointer") && set.has_string("frame-pointer"),
        None => *attr == Attr::NO_PROFILE && set.has(Kind::SKIP_PROFILE),
    }
}

/// Releases order a group's attributes differently, and number types in their own way.
fn comparable<R: AsRef<[u64]>>(groups: impl IntoIterator<Item = R>) -> BTreeSet<Vec<u64>> {
    let sorted = groups.into_iter().map(|record| {
        let mut operands = record.as_ref()[1..].to_vec();
        operands.truncate(if operands[1] == 6 { 3 } else { usize::MAX });
        operands.sort_unstable();
        operands
    });
    sorted.collect()
}

fn check(release: Release) {
    let (ctx, mut encoder) = (Context::new(), Encoder::new(release));
    let (mut source, mut expected) = (String::new(), Vec::new());
    for (n, (place, attr)) in forms().into_iter().enumerate() {
        let mut set = AttrBuilder::from([attr.clone()]);
        set.extend((attr == Attr::OPT_NONE).then_some(Attr::NO_INLINE));
        let printed = match Printer::new().print_for(release, place, &set) {
            Ok(printed) => printed,
            Err(error) => {
                let is_new = attr.kind().is_some_and(|kind| kind.first_release() > release);
                let has_new_place =
                    matches!(attr.kind(), Some(Kind::STACK_ALIGN | Kind::ELEMENT_TYPE));
                assert!(is_new || (has_new_place && release < Release::LLVM_23), "{error}");
                continue;
            }
        };
        source += &(site(n, release, place, &attr, printed.text()) + "\n");
        let list = AttrList::from_sets(&ctx, [(place, ctx.intern(&set))]);
        encoder.add(&ctx.import_with(&list, |_| Type::from_id(0))).unwrap();
        expected.push((n, place, set, printed));
    }

    let bitcode =
        try_job(Job::Assemble, release, &source).unwrap_or_else(|error| panic!("{error}"));
    let modules = Reader::new().read(&ctx, &bitcode).unwrap();
    for (n, place, set, printed) in &expected {
        let is_ours = |name: &str| name.ends_with(&format!("f{n}"));
        let function = modules[0].functions().iter().find(|f| is_ours(f.name())).unwrap();
        let read = function.sites().last().unwrap().attrs().get(*place);
        let case = format!("{release}: `{set}` printed as `{printed}` reads back as `{read}`");
        assert!(read.iter().all(|attr| is_respelling(&attr, set) || implies(set, &attr)), "{case}");
        assert_eq!(read.is_empty(), printed.text().is_empty(), "{case}");
    }
    let theirs = comparable(records(&bitcode, "PARAMATTR_GROUP_BLOCK_ID"));
    let only_ours = Vec::from_iter(comparable(encoder.groups()).difference(&theirs).cloned());
    assert!(only_ours.is_empty(), "{release} writes none of {only_ours:?}");
    println!("{release}: {} forms", expected.len());
}

#[test]
#[ignore = "needs LLVM 14, 19 and 22, and clang 23"]
fn each_release_accepts_our_text_writes_our_records_and_reads_back_no_stronger() {
    releases_to_try().into_iter().for_each(check);
}
