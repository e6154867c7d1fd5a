//! The rules for calls, against `opt`.

use crate::support::{run, try_run};
use crate::verifier::{CALLS, check, module_with};

#[test]
#[ignore = "needs LLVM 22"]
fn opt_refuses_exactly_the_calls_that_we_do_in_text_and_bitcode() {
    for (call, expected) in CALLS {
        let answer = try_run("opt-22 -disable-output", module_with(call));
        assert_eq!(answer.is_err(), expected.is_some(), "call {call}: {answer:?}");
        check(call, run("llvm-as-22 -disable-verify", module_with(call)), *expected);
    }
}
