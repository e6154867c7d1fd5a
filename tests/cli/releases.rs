//! Input from LLVM 22, from 23, and from after that.

use crate::run::{Scratch, irattr};

#[test]
fn list_spells_for_23_only_when_asked() {
    let source = r#"declare void @f() memory(read, target_mem: none) "nooutline""#;
    let row = |attrs: &str| format!("@f\tself\tfn\t{attrs}\n");
    irattr(&["list", "-"], source)
        .assert_fine(&row(r#"memory(read, target_mem0: none, target_mem1: none) "nooutline""#));
    irattr(&["list", "--llvm", "23", "-"], source)
        .assert_fine(&row("nooutline memory(read, target_mem: none)"));
    irattr(&["list", "--llvm", "23", "--writer", "23", "-"], source)
        .assert_fine(&row(r#"memory(read, target_mem: none) "nooutline""#));
}

#[test]
fn the_stated_writer_says_what_aarch64s_memory_means() {
    let source = "target triple = \"aarch64\"\ndeclare void @f() memory(inaccessiblemem: write)\n";
    for command in ["list", "edit"] {
        let run = |options: &[&str]| {
            irattr(&[&[command, "--llvm", "23", "-"], options].concat(), source).stdout
        };
        assert!(run(&[]).contains("memory(inaccessiblemem: write)"));
        assert!(
            run(&["--writer", "22"]).contains("memory(inaccessiblemem: write, target_mem: write)")
        );
    }
    irattr(&["list", "--writer", "2", "-"], source).assert_refused("from 3 to 23");
}

#[test]
fn check_accepts_either_release_unless_one_is_named() {
    let check = |source: &str| {
        [&[][..], &["--llvm", "22"], &["--llvm", "23"]]
            .map(|options| irattr(&[&["check", "-"], options].concat(), source).status)
    };
    assert_eq!(check(r#"declare void @f() "no-nans-fp-math"="maybe""#), [0, 1, 0]);
    assert_eq!(check(r#"declare void @f(ptr, ...) "modular-format"="printf,9,2,f,g""#), [0, 0, 1]);
    assert_eq!(check("declare void @f(ptr dead_on_return(8)) noipa"), [0, 1, 0]);
    assert_eq!(check("declare void @f() optnone"), [1, 1, 1]);
    irattr(&["check", "--llvm", "21", "-"], "").assert_refused("from 22 to 23");
}

#[test]
fn every_command_keeps_unknown_attributes_on_request() {
    let newer = "declare void @f(ptr nonnull nofreeobj) teleported(3, (x))\n";
    let scratch = Scratch::with(&[("A", newer), ("B", &newer.replace('3', "4"))]);
    let commands: [(&[&str], i32, &str); 5] = [
        (&["list", "-a", "nofreeobj", "A"], 0, "@f\tself\targ0\tnonnull nofreeobj\n"),
        (&["stats", "A"], 0, "\nteleported "),
        (&["check", "--abi", "--inline", "A"], 0, ""),
        (&["diff", "A", "B"], 1, "~ fn    teleported(3, (x)) -> teleported(4, (x))"),
        (
            &["edit", "A", "--remove", "nofreeobj"],
            0,
            "declare void @f(ptr nonnull) teleported(3, (x))\n",
        ),
    ];
    for (args, status, part) in commands {
        scratch.irattr(args).assert_refused("`--keep-unknown`");
        let outcome = scratch.irattr(&[args, &["--keep-unknown"]].concat());
        assert_eq!((outcome.status, &*outcome.stderr), (status, ""), "{args:?}");
        assert!(outcome.stdout.contains(part), "{outcome:?}");
    }
    scratch.irattr(&["list", "--keep-unknown", "--llvm", "23", "A"]).assert_refused("teleported");
    scratch.irattr(&["--skip-unknown", "list", "--keep-unknown", "A"]).assert_refused("contradict");
}
