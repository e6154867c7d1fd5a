//! What each command prints.

use serde_json::json;

use crate::run::{command, finish, irattr};

const MODULE: &str = r#"declare void @take(ptr nocapture, ptr captures(ret: address) align 8)
define noundef i32 @parse_all(ptr %p) #0 {
  call void @take(ptr nonnull %p, ptr %p)
  ret i32 0
}
attributes #0 = { memory(argmem: read) "tier"="hot" }
"#;

const ROWS: [&str; 5] = [
    "@take\tself\targ0\tcaptures(none)\n",
    "@take\tself\targ1\talign 8 captures(ret: address)\n",
    "@parse_all\tself\tfn\tmemory(argmem: read) \"tier\"=\"hot\"\n",
    "@parse_all\tself\tret\tnoundef\n",
    "@parse_all\tcall:0\targ0\tnonnull\n",
];

#[test]
fn list_prints_a_row_for_each_set() {
    irattr(&["list", "-"], MODULE).assert_fine(&ROWS.concat());
    let rows = include_str!("../data/opaque.rows");
    irattr(&["list", "tests/data/opaque.ll"], "").assert_fine(rows);
    irattr(&["list", "-"], include_bytes!("../data/opaque-22.bc")).assert_fine(rows);
}

#[test]
fn list_filters_by_function_and_attribute() {
    let check = |filter: &[&str], rows: &[usize]| {
        let wanted = String::from_iter(rows.iter().map(|&row| ROWS[row]));
        irattr(&[&["list", "-"], filter].concat(), MODULE).assert_fine(&wanted);
    };
    check(&["-f", "@take"], &[0, 1]);
    check(&["-f", "parse_*", "-a", "nonnull", "-a", "tier"], &[2, 4]);
    check(&["-a", "captures"], &[0, 1]);
    check(&["-a", "nocapture"], &[0]);
    check(&["-a", "align 8"], &[1]);
    check(&["-a", "align 16"], &[]);
    assert!(irattr(&["list", "-a", "nonull", "-"], MODULE).stderr.contains("`nonull` is neither"));
}

#[test]
fn list_spells_for_an_older_release_and_sums_up_the_losses() {
    let outcome = irattr(&["list", "--llvm", "14", "-f", "take", "-"], MODULE);
    assert_eq!(outcome.stdout, "@take\tself\targ0\tnocapture\n@take\tself\targ1\talign 8\n");
    assert_eq!(outcome.stderr, "irattr: for LLVM 14, `captures` is dropped in 1 row\n");

    let by_ref = "declare void @f(ptr byref(i8))";
    irattr(&["list", "--llvm", "11", "-"], by_ref).assert_refused("LLVM 12");
    irattr(&["list", "--llvm", "4", "-"], MODULE).assert_refused("from 5 to 23");
}

#[test]
fn stats_counts_each_distinct_list_once_across_files() {
    let file = "tests/data/memory-19.bc";
    let mut report = irattr(&["stats", "--format=json", "--top=2", file, file, "-"], MODULE).json();
    assert!(report["bytes"].take().as_u64().unwrap() > 0);
    let commonest =
        json!([{"attribute": "memory", "count": 3}, {"attribute": "captures", "count": 2}]);
    assert_eq!(
        report,
        json!({"files": 3, "functions": 4, "calls": 1, "sites": 5, "lists": 4, "sets": 6,
            "bytes": null, "commonest": commonest, "errors": [], "skipped": []})
    );
    let chart = format!("captures  2 {}\n\"tier\"    1 {}\n", "█".repeat(40), "█".repeat(20));
    assert!(irattr(&["stats", "--top=2", "-"], MODULE).stdout.ends_with(&chart));
}

#[test]
fn check_underlines_each_fault() {
    irattr(&["check", "samples/inventory.ll", "samples/inventory.bc"], "").assert_fine("");

    let source = "\ndeclare void @f(i32 noundef nonnull)";
    let outcome = irattr(&["check", "-"], source);
    let report = "\
error: <stdin>:2:29: `nonnull` needs a pointer
  |
2 | declare void @f(i32 noundef nonnull)
  |                             ^^^^^^^ parameter 0 of @f";
    assert_eq!((outcome.status, outcome.stdout.trim_end()), (1, report));
    assert_eq!(
        irattr(&["check", "--format=json", "-"], source).json()["faults"],
        json!([{"file": "<stdin>", "line": 2, "column": 29, "message": "`nonnull` needs a pointer",
            "function": "@f", "site": "self", "place": "arg0", "kinds": ["nonnull"], "keys": []}])
    );
}

#[test]
fn check_counts_lines_and_columns_wherever_faults_stand() {
    let source = "declare void @\"é\"(i8 nonnull, i8 noalias)\r\n\ndeclare nonnull i8 @g()";
    let report = irattr(&["check", "--format=json", "-"], source).json();
    let faults = report["faults"].as_array().unwrap().iter();
    let positions = Vec::from_iter(faults.map(|fault| json!([fault["line"], fault["column"]])));
    assert_eq!(json!(positions), json!([[1, 22], [1, 34], [3, 9]]));
}

const AFTER: &str = "declare void @f() cold memory(none)\ndeclare void @g()";

#[test]
fn diff_shows_changes_and_totals() {
    irattr(&["diff", "samples/inventory.ll", "samples/inventory.bc"], "").assert_fine("");

    let outcome = irattr(&["diff", "tests/data/memory-19.bc", "-"], AFTER);
    let report = "\
@f
  + fn    cold
  ~ fn    memory(read) -> memory(none)
only in B: @g

 gained    lost changed  attribute
      1       0       0  cold
      0       0       1  memory
";
    assert_eq!((outcome.status, &*outcome.stdout), (1, report));

    let back = irattr(&["diff", "--format=json", "-", "tests/data/memory-19.bc"], AFTER).json();
    assert_eq!(
        back["functions"][0]["changes"][0],
        json!({"place": "fn", "attribute": "cold", "before": "cold", "after": null})
    );
    assert_eq!(back["only_before"], json!(["@g"]));
    assert_eq!(back["totals"]["cold"], json!({"gained": 0, "lost": 1, "changed": 0}));
}

#[test]
fn diff_is_coloured_where_colour_is_wanted() {
    let mut diff = command(&["diff", "tests/data/memory-19.bc", "-"]);
    assert!(finish(diff.env("CLICOLOR_FORCE", "1"), AFTER).stdout.contains("\x1b[32m+ fn"));
}

#[test]
fn unknown_attributes_are_refused_or_reported() {
    let newer = "declare void @f(ptr nonnull\n  teleported(3))";
    irattr(&["list", "-"], newer).assert_refused("<stdin>:2:3: ");

    let outcome = irattr(&["list", "--skip-unknown", "--format=json", "-"], newer);
    assert_eq!(outcome.stderr, "irattr: <stdin>:2: skipped unknown attribute `teleported(3)`\n");
    let row = json!({"file": "<stdin>", "function": "@f", "site": "self", "place": "arg0",
        "attributes": "nonnull"});
    assert_eq!((outcome.status, &outcome.json()["rows"]), (0, &json!([row])));
    assert_eq!(outcome.json()["skipped"][0]["line"], 2);
}

#[test]
fn every_command_has_help_with_an_example() {
    for name in ["list", "stats", "check", "diff", "edit"] {
        let help = irattr(&[name, "--help"], "").stdout;
        assert!(help.split_once("Example:").unwrap().1.contains(&format!("irattr {name} ")));
        irattr(&[name], "").assert_refused("Usage:");
    }
}

#[test]
fn stats_counts_a_variable_only_if_it_has_attributes() {
    let module = r#"@a = global i8 0 "k" @b = global i8 0 declare void @f()"#;
    assert_eq!(irattr(&["stats", "--format=json", "-"], module).json()["sites"], 2);
}

#[test]
fn standard_input_cannot_be_named_twice() {
    let outcome = irattr(&["list", "-", "-"], "declare void @f()");
    assert!(outcome.status == 2 && outcome.stderr.contains("only once"), "{outcome:?}");
}
