//! Converting all but the attributes for another release. `tests/data/conversions.txt` has the
//! cases, and says how they are written.

use std::fmt::Write;

use fastrand::Rng;
use irattr::module::{Edit, Edited, Reader};
use irattr::{Error, ErrorKind, Release};

use crate::support::libllvm::LibLlvm;
use crate::support::{assert_fails, data, pick, release};

struct Case {
    title: String,
    /// A release that takes the input as it is, and the neighbour that does not.
    from: Release,
    to: Release,
    /// Whether the neighbour loads the input, and only then goes wrong.
    is_silent: bool,
    input: String,
    output: String,
    /// What is dropped, or else the refusal.
    report: String,
}

fn cases() -> Vec<Case> {
    let text = String::from_utf8(data("conversions.txt")).unwrap();
    let case = |text: &str| {
        let (title, lines) = text.split_once('\n').unwrap();
        let words = Vec::from_iter(title.split([' ', ':', ',']));
        let marked = |marks: &[&str]| {
            let lines = lines.lines().filter_map(|line| line.split_at_checked(2));
            String::from_iter(
                lines.filter(|(mark, _)| marks.contains(mark)).flat_map(|it| [it.1, "\n"]),
            )
        };
        Case {
            title: title.to_owned(),
            from: words[0].parse().unwrap(),
            to: words[2].parse().unwrap(),
            is_silent: title.contains(", which loads it:"),
            input: marked(&["  ", "- "]),
            output: marked(&["  ", "+ "]),
            report: marked(&["! "]),
        }
    };
    text.split("\n== ").skip(1).map(case).collect()
}

fn edit(text: &str, target: Release) -> Result<Edited<'_>, Error> {
    Edit::new().for_release(target).apply(text.as_bytes())
}

pub(crate) fn convert(text: &str, target: Release) -> Result<String, Error> {
    Ok(String::from_utf8(edit(text, target)?.to_vec()).unwrap())
}

#[test]
fn each_construct_is_kept_rewritten_dropped_or_refused() {
    for Case { title, from, to, input, output, report, .. } in cases() {
        assert_eq!(convert(&input, from).as_ref(), Ok(&input), "{title}");
        let edited = match edit(&input, to) {
            Ok(edited) => edited,
            Err(error) => {
                assert_eq!(format!("{error}\n"), report, "{title}");
                assert_eq!(error.kind(), ErrorKind::Unsupported, "{title}");
                continue;
            }
        };
        let mut dropped = String::new();
        edited.dropped().iter().for_each(|(what, count)| _ = writeln!(dropped, "{count} {what}"));
        assert_eq!(String::from_utf8(edited.to_vec()).unwrap(), output, "{title}");
        assert_eq!(dropped, report, "{title}");
        assert_eq!(convert(&output, to).as_ref(), Ok(&output), "{title}, again");
        let with_returns = |text: &str| text.replace('\n', "\r\n");
        assert_eq!(convert(&with_returns(&input), to), Ok(with_returns(&output)), "{title}");
    }
}

/// The `.f16` and `.i64` are part of the name in LLVM 19, and suffixes in 22.
const LATER_OVERLOADED: &str = "define void @f(half %x, ptr %p) {
  %a = call half @llvm.nvvm.ex2.approx.f16(half %x)
  %b = call i64 @llvm.riscv.masked.atomicrmw.add.i64.p0(ptr %p, i64 1, i64 1, i64 2)
  ret void
}
";

#[test]
fn a_name_whose_last_word_became_a_suffix_is_kept() {
    for major in 19..=23 {
        assert_eq!(convert(LATER_OVERLOADED, release(major)).as_deref(), Ok(LATER_OVERLOADED));
    }
    let other_type = LATER_OVERLOADED.replace("half", "i16");
    assert_fails(convert(&other_type, release(22)), ErrorKind::Unsupported, "ex2.approx.f16");
}

#[test]
#[ignore = "needs LLVM 14, 19, 22 and 23"]
fn llvm_loads_whatever_is_not_refused_and_agrees_on_the_dates() {
    let cases = cases();
    for release in LibLlvm::all_from(14).map(|llvm| llvm.release) {
        let load = |text: &str| LibLlvm::new(release).load(text).map(drop);
        if release.major() >= 19 {
            assert_eq!(load(LATER_OVERLOADED), Ok(()), "in {release}");
        }
        for case in &cases {
            if let Ok(output) = convert(&case.input, release) {
                assert_eq!(load(&output), Ok(()), "{}: in {release}:\n{output}", case.title);
            }
            if release == case.to {
                let loaded = load(&case.input);
                assert_eq!(loaded.is_ok(), case.is_silent, "{}: {loaded:?}", case.title);
            }
        }
    }
}

#[test]
#[ignore = "needs LLVM 23"]
fn a_float_literal_keeps_its_bits() {
    // Each with the decimal exponents that it has room for, down to its smallest numbers.
    let types = [
        ("half", -7..4),
        ("bfloat", -39..37),
        ("float", -44..37),
        ("double", -322..307),
        ("x86_fp80", -4949..4931),
        ("fp128", -4964..4931),
        ("ppc_fp128", -290..307),
    ];
    let (mut rng, mut text) = (Rng::with_seed(23), String::new());
    for n in 0..700 {
        let (ty, exponents) = &types[n % types.len()];
        let (sign, whole, fraction) =
            (pick(&mut rng, &["+", "-"]), rng.u8(1..10), rng.u64(..) >> rng.u8(..64));
        let magnitude = match rng.u8(..8) {
            0 => pick(&mut rng, &["inf", "qnan", "nan(0x12)", "snan(0x1)", "0.0"]).to_owned(),
            1 => format!("0x1.{:x}p{}", rng.u8(..16), rng.i8(-14..14)),
            // Integers that lie halfway between two values.
            2 => format!("{}.0", pick(&mut rng, &[257, 259, 2049, 2051])),
            _ => format!("{whole}.{fraction}e{:+}", rng.i32(exponents.clone())),
        };
        _ = writeln!(text, "@g{n} = global {ty} {sign}{magnitude}");
    }
    let converted = convert(&text, Release::LLVM_22).unwrap();
    LibLlvm::new(Release::LLVM_22).load(&converted).unwrap();
    let [old, new] = [&text, &converted].map(|it| LibLlvm::new(Release::LLVM_23).load(it).unwrap());
    old.lines().zip(new.lines()).for_each(|(old, new)| assert_eq!(old, new));
}

#[test]
fn a_summary_stays_only_in_its_writers_untouched_module() {
    let module = "define void @f() {\n  ret void\n}\n";
    let summary =
        "^0 = module: (path: \"\", hash: (0, 0, 0, 0, 0))\n^1 = gv: (name: \"f\") ; guid = 1\n";
    let of_22 = |text: &str, target| {
        let edit =
            Edit::new().reader(Reader::new().route(Release::LLVM_22)).for_release(release(target));
        String::from_utf8(edit.apply(text.as_bytes()).unwrap().to_vec()).unwrap()
    };
    let whole = format!("{module}{summary}");
    assert_eq!(of_22(&whole, 22), whole);
    assert_eq!(of_22(&whole, 19), module);
    assert_eq!(of_22(&whole.replace("\"f\"", "\"f\", noRenameOnPromotion: 0"), 22), module);
    assert_eq!(of_22(&whole.replace("() {", "() prefalign(4) {"), 22), module);
}

#[test]
fn the_result_is_plain_utf_8() {
    let text = "\u{FEFF}; é\r\ndeclare void @f()\r\n";
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &wide] {
        let edited = Edit::new().for_release(Release::LLVM_22).apply(bytes).unwrap();
        assert!(edited.is_changed());
        assert_eq!(edited.to_vec(), "; é\r\ndeclare void @f()\r\n".as_bytes());
    }
}

#[test]
fn a_refusal_has_its_line_in_the_text_as_it_was() {
    let text = "declare void @f() #0\nattributes #0 = { optdebug }\n@g = global b8 0";
    assert_fails(edit(text, release(16)), ErrorKind::Unsupported, "3:13: ");
}

#[test]
fn what_no_release_loads_is_refused() {
    let body = |text: &str| format!("define void @f() {{\n{text}\nret void\n}}");
    let deep = format!("@g = global i64 {}0{}", "add (i64 1, i64 ".repeat(999), ")".repeat(999));
    for (text, kind, message) in [
        (
            body("%x = later i8 0"),
            ErrorKind::Unsupported,
            "2:6: the instruction `later` is not known",
        ),
        (body("%x = add later i8 0, 0"), ErrorKind::Syntax, "2:10: expected a type"),
        (
            body("call void @llvm.later()"),
            ErrorKind::Unsupported,
            "`llvm.later` as `void ()` is not known",
        ),
        (body("store i8 0, ptr @g"), ErrorKind::Syntax, "2:17: `@g` is never defined"),
        (body("fence seq_cst, !a !7"), ErrorKind::Syntax, "`!7` is never defined"),
        (
            "!0 = !DIFile(later: 1)".into(),
            ErrorKind::Unsupported,
            "`later:` in `!DIFile` is not known",
        ),
        ("@g = global half 1.0e9".into(), ErrorKind::Syntax, "`1.0e9` is not a value of its type"),
        (deep, ErrorKind::Limit, "limit of 256 levels"),
    ] {
        assert_fails(edit(&text, release(19)), kind, message);
    }
}

#[test]
fn damaged_text_is_an_error_and_no_panic() {
    let mut rng = Rng::with_seed(20);
    for Case { input, to, .. } in cases() {
        for _ in 0..10 {
            let (mut text, start) = (input.clone().into_bytes(), rng.usize(..input.len()));
            text.drain(start..input.len().min(start + rng.usize(1..12)));
            if let Err(error) = Edit::new().for_release(to).apply(&text) {
                assert!(error.line().is_some(), "{error}");
            }
        }
    }
}

#[test]
fn many_rewrites_and_a_shared_list_give_text_of_linear_size() {
    const MANY: usize = 1_000;
    let mut text = String::from("define void @f(float %x) {\n");
    for n in 0..MANY {
        _ = writeln!(text, "%a{n} = alloca i8 call void @llvm.lifetime.start.p0(/**/ ptr %a{n})");
        _ = writeln!(text, "%b{n} = call {{ float, float }} @llvm.sincos.f32(float 0.1), !prof !0");
    }
    text += "ret void\n}\n!0 = !{!1";
    text += &", !1".repeat(MANY);
    text += "}\n!1 = !DIBasicType()\n";
    (2..MANY).for_each(|n| _ = writeln!(text, "!{n} = distinct !DISubprogram(retainedNodes: !0)"));
    let converted = convert(&text, release(19)).unwrap();
    assert_eq!(converted.matches("i64 1, ptr").count(), MANY);
    assert_eq!(converted.matches("retainedNodes: !0").count(), 0);
    assert!(converted.len() < 4 * text.len());
}
