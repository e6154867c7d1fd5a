//! Protections that module flags ask for.

use irattr::module::{Module, Reader};
use irattr::{Context, Place, Route};

use crate::support::{data, read, release, rows};

const BTI: &str = "branch-target-enforcement";

/// The flags of each case, and what a definition without attributes gains from them.
const CASES: [(&[(&str, u8)], &str); 6] = [
    (&[(BTI, 0), ("sign-return-address-all", 1)], ""),
    (&[(BTI, 1)], r#""branch-target-enforcement""#),
    (&[(BTI, 1), ("sign-return-address", 2)], ""),
    (
        &[("guarded-control-stack", 1), ("branch-protection-pauth-lr", 1)],
        r#""branch-protection-pauth-lr" "guarded-control-stack""#,
    ),
    (
        &[("sign-return-address", 1)],
        r#""sign-return-address"="non-leaf" "sign-return-address-key"="a_key""#,
    ),
    (
        &[
            ("sign-return-address", 1),
            ("sign-return-address-all", 1),
            ("sign-return-address-with-bkey", 1),
        ],
        r#""sign-return-address"="all" "sign-return-address-key"="b_key""#,
    ),
];

fn module_with(triple: &str, flags: &[(&str, u8)]) -> String {
    let list = Vec::from_iter((0..flags.len()).map(|n| format!("!{n}"))).join(", ");
    let nodes = (0..)
        .zip(flags)
        .map(|(n, (name, value))| format!("!{n} = !{{i32 1, !\"{name}\", i32 {value}}}\n"));
    let functions = "define void @f() { ret void }\ndeclare void @g()";
    let nodes = String::from_iter(nodes);
    format!("target triple = \"{triple}\"\n{functions}\n!llvm.module.flags = !{{{list}}}\n{nodes}")
}

fn of_first(module: &Module) -> String {
    module.functions()[0].attrs().get(Place::Function).to_string()
}

#[test]
fn a_definition_for_arm_gains_what_the_flags_ask_for() {
    for (flags, gained) in CASES {
        for triple in ["aarch64-linux-gnu", "thumbv8.1m.main-none-eabi"] {
            let module = read(module_with(triple, flags));
            assert_eq!(of_first(&module), gained);
            assert!(module.functions()[1].attrs().is_empty());
        }
        assert_eq!(rows(&read(module_with("x86_64", flags))), "");
    }
}

#[test]
fn a_node_that_is_not_listed_is_no_flag() {
    let text = module_with("aarch64", &[(BTI, 1)]);
    assert_eq!(rows(&read(text.replace("llvm.module.flags", "other"))), "");
}

#[test]
fn the_reader_or_else_the_writer_decides_whether_flags_count() {
    let text = module_with("aarch64", &[(BTI, 1)]);
    let counts = |writer: Option<u32>, reader: Option<u32>| {
        let route = Route::new().writer(writer.map(release)).reader(reader.map(release));
        !rows(&Reader::new().route(route).read(&Context::new(), &text).unwrap()[0]).is_empty()
    };
    let counting = Vec::from_iter((11..=23).filter(|&writer| counts(Some(writer), None)));
    assert_eq!(counting, [12, 13, 14, 15, 16, 17, 18, 22, 23]);
    assert!(counts(Some(19), Some(22)) && !counts(Some(14), Some(19)));
}

/// `llvm-as-14` made the bitcode. It has enough metadata for an index to stand among the records.
#[test]
fn bitcode_gives_what_its_text_does_and_a_function_keeps_its_own_choice() {
    let wanted = r#"@plain	self	fn	"branch-target-enforcement" "sign-return-address"="non-leaf" "sign-return-address-key"="a_key"
@off	self	fn	"branch-target-enforcement"="false" "sign-return-address"="none" "sign-return-address-key"="a_key"
"#;
    for file in ["flags.ll", "flags-14.bc"] {
        for signatures in [false, true] {
            let reader = Reader::new().signatures(signatures);
            let module = &reader.read(&Context::new(), data(file)).unwrap()[0];
            assert_eq!((&*rows(module), module.assembly()), (wanted, ".text\nnop\n"));
        }
    }
}

#[test]
fn only_aarch64_probes_the_stack_for_a_flag() {
    let probed = |triple| {
        let text = module_with(triple, &[("probe-stack", 0)]).replace("i32 0", "!\"inline-asm\"");
        of_first(&read(text))
    };
    assert_eq!(["aarch64", "armv7"].map(probed), [r#""probe-stack"="inline-asm""#, ""]);
}
