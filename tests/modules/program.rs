//! `Program`, as a library. `tests/cli` has what the checks find.

use irattr::module::Module;
use irattr::module::Reader;
use irattr::program::Program;
use irattr::rules::Rules;
use irattr::{Context, ErrorKind};

use crate::support::{assert_fails, read};

const CALLEE: &str = r#"define void @g(i8 signext) "no-builtins" { ret void }"#;

#[test]
fn a_finding_says_where_it_is() {
    let caller = "declare void @g(i8 zeroext) define void @f() { call void @g(i8 0) ret void }";
    let modules = [caller, CALLEE].map(read);
    let program = Program::from_iter(&modules);
    let abi = program.check_abi(&modules[0]).unwrap();
    let findings = abi.chain(program.check_inlining(&modules[0], Rules::ANY).unwrap());
    let places = findings.map(|finding| finding.to_string().replace(finding.message(), ""));
    let wanted = ["@g, parameter 0: ", "@f, call 0 of @g, parameter 0: ", "@f, call 0: "];
    assert_eq!(Vec::from_iter(places), wanted);
}

#[test]
fn a_module_without_signatures_is_refused_on_either_side() {
    let (with, without) = (
        read(CALLEE),
        Reader::new().signatures(false).read(&Context::new(), CALLEE).unwrap().remove(0),
    );
    let check = |member: &Module, checked: &Module| {
        Program::from_iter([member]).check_abi(checked).map(Iterator::count)
    };
    assert_eq!(check(&with, &with), Ok(0));
    assert_fails(check(&with, &without), ErrorKind::InvalidValue, "`Reader::signatures(false)`");
    assert_fails(check(&without, &with), ErrorKind::InvalidValue, "`Reader::signatures(false)`");
}

#[test]
fn a_finding_about_inlining_points_at_the_callee_s_name() {
    let caller = "declare void @g(i8) define void @f() { call void @g(i8 signext 0) ret void }";
    let modules = [caller, CALLEE].map(read);
    let program = Program::from_iter(&modules);
    let finding = program.check_inlining(&modules[0], Rules::ANY).unwrap().next().unwrap();
    assert_eq!(finding.span(), Some(49..51));
}
