//! The verifier's rules, against LLVM's.

use crate::support::llvm::{Job, releases_to_try, try_job};
use crate::support::{run, try_run};
use crate::verifier::{CALLS, DATED, check, module_with};

#[test]
#[ignore = "needs LLVM 22"]
fn opt_refuses_exactly_the_calls_that_we_do_in_text_and_bitcode() {
    for (call, expected) in CALLS {
        let answer = try_run("opt-22 -disable-output", module_with(call));
        assert_eq!(answer.is_err(), expected.is_some(), "call {call}: {answer:?}");
        check(call, run("llvm-as-22 -disable-verify", module_with(call)), *expected);
    }
}

#[test]
#[ignore = "needs LLVM 14, 19, 22 and clang 23"]
fn each_release_refuses_what_we_date_to_it() {
    for release in releases_to_try() {
        let refuses =
            |(_, [first, last]): &&(&str, [u32; 2])| (*first..=*last).contains(&release.major());
        let (refused, accepted): (Vec<_>, Vec<_>) = DATED.iter().partition(refuses);
        for (text, _) in refused {
            assert!(try_job(Job::Assemble, release, text).is_err(), "{release}: {text}");
        }
        let numbered = accepted
            .iter()
            .enumerate()
            .map(|(n, (text, _))| text.replace("@f(", &format!("@f{n}(")) + "\n");
        try_job(Job::Assemble, release, &String::from_iter(numbered)).unwrap();
    }
}
