//! The features that a function is compiled for.

use std::fmt::Write;

use fastrand::Rng;
use irattr::reason::TargetFeatures;
use irattr::rules::Rules;
use irattr::{Attr, AttrBuilder, Attrs, ErrorKind, Release};

use crate::support::{attrs, pick, run};

fn text_alone(text: &str) -> TargetFeatures<'_> {
    TargetFeatures::new(text).unwrap()
}

fn function(cpu: &str, list: &str) -> AttrBuilder {
    attrs(&format!(r#""target-cpu"="{cpu}" "target-features"="{list}""#))
}

fn on_x86(function: &Attrs) -> TargetFeatures<'_> {
    Rules::of(Release::LLVM_22)
        .unwrap()
        .for_target("x86_64-linux-gnu")
        .target_features(function)
        .unwrap()
}

fn value(union: Option<Attr>) -> Option<String> {
    Some(AttrBuilder::from([union?]).string(TargetFeatures::KEY)?.to_owned())
}

#[test]
fn without_a_table_only_what_nothing_could_undo_is_known() {
    let view = text_alone("+a,-b,,+c,+b,-a,-e,");
    assert_eq!(view.iter().count(), 6);
    let answers = ["a", "e", "b", "d", ""].map(|name| view.get(name));
    assert_eq!(answers, [Some(false), Some(false), None, None, None]);
}

#[test]
fn with_a_table_the_processor_and_the_implications_count() {
    let answers =
        |cpu, list| ["sse4.2", "avx", "avx2"].map(|name| on_x86(&function(cpu, list)).get(name));
    assert_eq!(answers("x86-64", "+avx2,-avx2"), [true, true, false].map(Some));
    assert_eq!(answers("haswell", "-avx"), [true, false, false].map(Some));
    assert_eq!(answers("from-the-future", "+avx"), [Some(true), Some(true), None]);

    let newest = function("znver6", "");
    let has_avx =
        |rules: Rules| rules.for_target("x86_64").target_features(&newest).unwrap().get("avx");
    assert_eq!([Rules::of(Release::LLVM_22).unwrap(), Rules::ANY].map(has_avx), [None, Some(true)]);
}

#[test]
fn a_malformed_value_is_an_error() {
    for (value, found) in
        [(&b"+a,avx"[..], "avx"), (b"+a,-", "-"), (b"+\xff", "+\\FF"), ("é".as_bytes(), "\\C3\\A9")]
    {
        let function = AttrBuilder::from([Attr::string(TargetFeatures::KEY, value)]);
        let error = Rules::ANY.target_features(&function).unwrap_err();
        let message = format!("expected `+feature` or `-feature`, found `{found}`");
        assert_eq!((error.kind(), error.message()), (ErrorKind::Syntax, &*message));
    }
}

#[test]
fn a_subset_is_claimed_or_denied_only_when_no_implication_could_change_that() {
    for (smaller, larger, expected) in [
        ("", "+a", Some(true)),
        ("+b,+a", "+a,+c,+b", Some(true)),
        ("+a,-b,-c", "+a,-b", Some(true)),
        ("+a,-b", "-b,+a", Some(true)),
        ("+a", "+b,-a", Some(false)),
        ("+a,-a", "-a", None),
        ("+a", "+b", None),
        ("", "-a", None),
        ("-b,+a", "+a,-b", None),
        ("+a", "-a,+b", None),
        ("+a,-b", "-a,-b", None),
    ] {
        assert_eq!(
            text_alone(smaller).is_subset(text_alone(larger)),
            expected,
            "{smaller} | {larger}"
        );
    }
    let [leaves_avx, without] = ["+avx2,-avx2", "-avx2"].map(|list| function("x86-64", list));
    assert_eq!(on_x86(&leaves_avx).is_subset(on_x86(&without)), Some(false));
}

#[test]
fn a_union_is_given_only_where_it_is_exact() {
    for (a, b, expected) in [
        ("+avx2,-avx", "+avx2,-avx", Some("+avx2,-avx")),
        ("+a,+b", "+c,+a", Some("+a,+b,+c")),
        ("+a,-x", "+b,-x", Some("+a,+b,-x")),
        ("-x,+a", "+b", Some("+b,+a")),
        ("+a,-x", "+b,-y", None),
    ] {
        assert_eq!(value(text_alone(a).union(text_alone(b))).as_deref(), expected, "{a} | {b}");
    }
    let [a, b] = ["+avx2,-avx", "+fma,-bmi"].map(|list| function("x86-64", list));
    assert_eq!(value(on_x86(&a).union(on_x86(&b))).unwrap(), "+avx2,-avx,+fma");
}

/// Each feature with an instruction that only it gives the body below.
const SIGNS: [(&str, &str); 5] = [
    ("sse4.1", "pmulld"),
    ("avx", "vmul"),
    ("avx2", "vpsllv"),
    ("f16c", "vcvtph2ps"),
    ("popcnt", "popcnt"),
];

const BODY: &str = "
    %a = load volatile <4 x i32>, ptr %p
    %b = load volatile <4 x i32>, ptr %p
    %product = mul <4 x i32> %a, %b
    store volatile <4 x i32> %product, ptr %p
    %shifted = shl <4 x i32> %a, %b
    store volatile <4 x i32> %shifted, ptr %p
    %half = load half, ptr %p
    %float = fpext half %half to float
    %square = fmul float %float, %float
    store volatile float %square, ptr %p
    %bits = call i32 @llvm.ctpop.i32(i32 %n)
    ret i32 %bits";

#[test]
#[ignore = "needs LLVM 22"]
fn llc_uses_the_features_that_we_say() {
    let mut rng = Rng::with_seed(3);
    let mut list = || {
        let entries = (0..rng.u8(..4))
            .map(|_| pick(&mut rng, &["+", "+", "-"]).to_owned() + pick(&mut rng, &SIGNS).0);
        Vec::from_iter(entries).join(",")
    };
    // Two lists, and their unions with a table and without.
    let cases = Vec::from_iter(["x86-64", "haswell"].repeat(20).into_iter().map(|cpu| {
        let [a, b] = [list(), list()].map(|list| function(cpu, &list));
        let texts = [&a, &b].map(|it| text_alone(on_x86(it).as_str()));
        let exact = value(on_x86(&a).union(on_x86(&b))).unwrap();
        let by_text = value(texts[0].union(texts[1])).unwrap_or(exact.clone());
        [a, b, function(cpu, &exact), function(cpu, &by_text)]
    }));
    let mut module = String::new();
    for (n, function) in cases.iter().flatten().enumerate() {
        writeln!(module, "define i32 @function{n}(ptr %p, i32 %n) {function} {{ {BODY} }}")
            .unwrap();
    }
    let code = String::from_utf8(run("llc-22 -mtriple=x86_64-linux-gnu", module)).unwrap();
    let used = Vec::from_iter(
        code.split(".cfi_startproc").skip(1).map(|code| SIGNS.map(|(_, sign)| code.contains(sign))),
    );
    assert_eq!(used.len(), cases.len() * 4);

    for (case @ [a, b, ..], used) in cases.iter().zip(used.chunks(4)) {
        let [of_a, of_b] = [a, b].map(|it| on_x86(it));
        for (at, (name, _)) in SIGNS.iter().enumerate() {
            assert_eq!(of_a.get(name), Some(used[0][at]), "{name} of {a}");
            assert_ne!(text_alone(of_a.as_str()).get(name), Some(!used[0][at]), "{name} of {a}");
            assert_eq!([used[2][at], used[3][at]], [used[0][at] || used[1][at]; 2], "{case:?}");
        }
        let is_subset = (0..SIGNS.len()).all(|at| used[0][at] <= used[1][at]);
        assert!(is_subset || of_a.is_subset(of_b) == Some(false), "{a} | {b}");
        let by_text = text_alone(of_a.as_str()).is_subset(text_alone(of_b.as_str()));
        assert!(by_text.is_none() || by_text == of_a.is_subset(of_b), "{a} | {b}");
    }
}
