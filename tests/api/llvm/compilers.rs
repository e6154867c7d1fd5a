//! Real compiler output.

use irattr::bitcode::{Decoder, Encoder};
use irattr::{Context, Release};

use crate::support::llvm::records;
use crate::support::{data, faults, read_rows, run};

/// The samples as text and as bitcode, unoptimised and optimised with debug information.
fn outputs(clang: &str) -> impl Iterator<Item = (String, [Vec<u8>; 2])> {
    let inputs = [
        "-O0 samples/inventory.c",
        "-O2 -g samples/inventory.c",
        "-O0 -std=c++17 samples/words.cpp",
    ];
    let commands = inputs.into_iter().map(move |input| format!("{clang} {input} -emit-llvm -o -"));
    commands.map(|command| {
        (command.clone(), ["-S", "-c"].map(|form| run(&format!("{command} {form}"), "")))
    })
}

fn check_rows_and_faults(command: &str, [text, bitcode]: &[Vec<u8>; 2]) {
    let rows = read_rows(text).unwrap();
    assert!(rows.lines().count() > 50, "{command}");
    assert!(rows == read_rows(bitcode).unwrap(), "{command}: text and bitcode differ");
    assert_eq!([faults(text), faults(bitcode)].concat(), [""; 0], "{command}");
}

fn check_records(bitcode: &[u8]) {
    let groups = records(bitcode, "PARAMATTR_GROUP_BLOCK_ID");
    let lists = records(bitcode, "PARAMATTR_BLOCK");
    let ctx = Context::new();
    let mut decoder = Decoder::new(&ctx, Release::LLVM_22);
    groups.iter().try_for_each(|record| decoder.group(record)).unwrap();
    let mut encoder = Encoder::new(Release::LLVM_22);
    lists.iter().for_each(|record| _ = encoder.add(&decoder.list(record).unwrap()).unwrap());
    assert!(!groups.is_empty() && encoder.groups().eq(&groups) && encoder.lists().eq(&lists));
}

#[test]
#[ignore = "needs clang 22"]
fn clang_22_output_is_read_verified_and_encoded_again() {
    for (command, forms) in outputs("clang-22") {
        check_rows_and_faults(&command, &forms);
        check_records(&forms[1]);
    }
}

#[test]
#[ignore = "needs clang 14"]
fn clang_14_text_and_bitcode_give_the_same_rows() {
    outputs("clang-14").for_each(|(command, forms)| check_rows_and_faults(&command, &forms));
}

#[test]
#[ignore = "needs LLVM 22"]
fn rare_payloads_encode_to_the_records_of_llvm() {
    check_records(&data("opaque-22.bc"));
}
