//! The bridge, against the library that it is for.

use irattr::{Attr, Kind, Release};

use crate::c_api::VALUES;
use crate::support::run;

/// Reads lines of a name and a value, and prints the attribute that the C API makes of each.
const PROGRAM: &str = r#"
#include <iostream>
#include <llvm-c/Core.h>
#include <llvm/IR/Attributes.h>
int main() {
  std::string name;
  for (uint64_t value; std::cin >> name >> value;) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name.data(), name.size());
    auto attribute = LLVMCreateEnumAttribute(LLVMContextCreate(), kind, value);
    std::cout << llvm::unwrap(attribute).getAsString() << '\n';
  }
}"#;

#[test]
#[ignore = "needs LLVM 22 and a C++ compiler"]
fn llvm_makes_the_same_attribute_of_each_name_and_value() {
    let flags = String::from_utf8(run("llvm-config-22 --cxxflags --ldflags --libs", "")).unwrap();
    let program = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    run(&format!("c++ -x c++ - -o {} {flags}", program.display()), PROGRAM);

    let flags = Release::LLVM_22
        .kinds()
        .filter(|kind| Attr::try_from(*kind).is_ok() && *kind != Kind::UW_TABLE);
    let cases = Vec::from_iter(flags.map(|kind| (kind.name(), 0)).chain(VALUES));
    let line = |(text, value): &(&str, u64)| {
        format!("{} {value}\n", text.parse::<Attr>().unwrap().kind().unwrap())
    };
    let printed = run(program.to_str().unwrap(), String::from_iter(cases.iter().map(line)));
    let expected = Vec::from_iter(cases.iter().map(|(text, _)| *text));
    assert_eq!(Vec::from_iter(str::from_utf8(&printed).unwrap().lines()), expected);
}
