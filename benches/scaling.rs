//! The command on modules in which many sites share one long list, at two sizes. Ten times the
//! input should cost about ten times as much; a quadratic step shows as a hundred.
//!
//! `cargo bench --features cli --bench scaling [-- N]` measures at N and at ten times N.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const USUAL_SIZE: usize = 5_000;
const ROUNDS: usize = 5;

struct Case {
    shape: &'static str,
    /// The contents of `a.ll` and `b.ll`.
    modules: fn(usize) -> [String; 2],
    command: &'static str,
    /// The exit status, which shows that the command did its job and was not cut short.
    status: i32,
}

const CASES: &[Case] = &[
    Case {
        shape: "N calls share N strings, and one string changes",
        modules: |n| [0, 1].map(|changed| calls(n) + &group(n, changed)),
        command: "diff --calls a.ll b.ll",
        status: 1,
    },
    Case {
        shape: "N calls share N strings, and all change",
        modules: |n| [0, n].map(|changed| calls(n) + &group(n, changed)),
        command: "diff --calls a.ll b.ll",
        status: 1,
    },
    Case {
        shape: "N functions share N strings, and all change",
        modules: |n| [0, n].map(|changed| functions(n) + &group(n, changed)),
        command: "diff --summary a.ll b.ll",
        status: 1,
    },
    Case {
        shape: "N calls of a function with N parameters",
        modules: |n| [calls(n) + &group(1, 0), many_parameters(n)],
        command: "check --abi a.ll b.ll",
        status: 1,
    },
    Case {
        shape: "The same in one module",
        modules: |n| [calls(n).replace(CALLEE, &many_parameters(n)) + &group(1, 0), String::new()],
        command: "check --abi a.ll",
        status: 1,
    },
    Case {
        shape: "N functions of distinct types share N target features",
        modules: |n| [typed_functions(n), String::new()],
        command: "check a.ll",
        status: 0,
    },
    Case {
        shape: "N functions share N strings",
        modules: |n| [functions(n) + &group(n, 0), String::new()],
        command: "check --require nounwind --forbid optnone a.ll",
        status: 0,
    },
    Case {
        shape: "N functions share N strings",
        modules: |n| [functions(n) + &group(n, 0), String::new()],
        command: "edit --calls --add cold a.ll",
        status: 0,
    },
    Case {
        shape: "N functions share N strings",
        modules: |n| [functions(n) + &group(n, 0), String::new()],
        command: "edit --calls -f f* --remove nounwind a.ll",
        status: 0,
    },
    Case {
        shape: "One function with N parameters",
        modules: |n| [many_parameters(n), String::new()],
        command: "edit --remove signext a.ll",
        status: 0,
    },
    Case {
        shape: "One function with N strings",
        modules: |n| [functions(1) + &group(n, 0), String::new()],
        command: "edit --remove k0 a.ll",
        status: 0,
    },
    Case {
        shape: "100 N tokens with no space between them",
        modules: |n| {
            [
                calls(1).replace("  call", &("i1".repeat(100 * n) + "call")) + &group(1, 0),
                String::new(),
            ]
        },
        command: "list a.ll",
        status: 0,
    },
];

const CALLEE: &str = "declare void @callee()\n";

fn calls(n: usize) -> String {
    let calls = "  call void @callee() #0\n".repeat(n);
    format!("{CALLEE}define void @caller() {{\n{calls}  ret void\n}}\n")
}

/// Each calls the next.
fn functions(n: usize) -> String {
    let function = |this: usize| {
        let next = (this + 1) % n;
        format!("define void @f{this}() #0 {{\n  call void @f{next}() #0\n  ret void\n}}\n")
    };
    (0..n).map(function).collect()
}

fn typed_functions(n: usize) -> String {
    let functions = String::from_iter((1..=n).map(|it| format!("declare void @f{it}(i{it}) #0\n")));
    let features = Vec::from_iter((0..n).map(|it| format!("+f{it}"))).join(",");
    format!("{functions}attributes #0 = {{ \"target-features\"=\"{features}\" }}\n")
}

fn many_parameters(n: usize) -> String {
    format!("define void @callee({}) {{\n  ret void\n}}\n", vec!["i8 signext"; n].join(", "))
}

/// The first `changed` strings have another value than the rest.
fn group(n: usize, changed: usize) -> String {
    let strings = (0..n).map(|key| format!(" \"k{key}\"=\"{}\"", u8::from(key < changed)));
    format!("attributes #0 = {{ nounwind{} }}\n", String::from_iter(strings))
}

/// The median time in milliseconds.
fn measure(case: &Case, size: usize, directory: &Path) -> f64 {
    for (name, text) in ["a.ll", "b.ll"].into_iter().zip((case.modules)(size)) {
        fs::write(directory.join(name), format!("target triple = \"x86_64-linux-gnu\"\n{text}"))
            .unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_irattr"));
    command.args(case.command.split(' ')).current_dir(directory).stdout(Stdio::null());
    let mut times = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        let status = command.status().unwrap();
        assert_eq!(status.code(), Some(case.status), "irattr {}", case.command);
        1e3 * start.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() {
    let size = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(USUAL_SIZE);
    let sizes = [size, 10 * size];
    let directory = tempfile::tempdir().unwrap();
    println!("| Command | Input | N = {} | N = {} | Ratio |", sizes[0], sizes[1]);
    println!("|---|---|---|---|---|");
    for case in CASES {
        let [small, large] = sizes.map(|size| measure(case, size, directory.path()));
        let command = case.command.replace(" a.ll", "").replace(" b.ll", "");
        let ratio = large / small;
        println!("| `{command}` | {} | {small:.0} ms | {large:.0} ms | {ratio:.1} |", case.shape);
    }
}
