//! Whole modules, as text and as bitcode.

use irattr::module::Reader;
use irattr::{Context, OnUnknown, Place, Route};

use crate::support::{assert_error, data, faults, read_rows, rows};

fn text(name: &str) -> String {
    String::from_utf8(data(name)).unwrap()
}

#[track_caller]
fn check(module: &str, expected: &str) {
    assert_eq!(read_rows(module).unwrap().replace('\t', " ").trim_end(), expected);
}

#[test]
fn text_and_bitcode_give_the_same_rows_and_no_faults() {
    let files = ["opaque.ll", "opaque-22.bc", "typed.ll", "typed-5.bc", "typed-11.bc"];
    for file in files {
        let stem = file.split(['.', '-']).next().unwrap();
        assert_eq!(read_rows(data(file)).unwrap(), text(&format!("{stem}.rows")), "{file}");
        assert_eq!(faults(data(file)), [""; 0], "{file}");
    }
}

#[test]
fn a_file_may_hold_several_modules() {
    let both = text("opaque.rows") + &text("typed.rows");
    assert_eq!(read_rows(data("both.bc")).unwrap(), both);
    let as_a_linker_joins_them = [data("opaque-22.bc"), vec![0; 12], data("typed-5.bc")].concat();
    assert_eq!(read_rows(as_a_linker_joins_them).unwrap(), both);
}

#[test]
fn memory_from_an_older_writer_means_what_its_text_did() {
    for file in ["memory-19.bc", "memory-21.bc"] {
        assert_eq!(read_rows(data(file)).unwrap(), "@f\tself\tfn\tmemory(read)\n");
    }
}

#[test]
fn align_on_a_function_is_its_alignment_but_stays_on_a_call() {
    let source = "define void @f() align 8 { call void @f() align 4 ret void }";
    let modules = Reader::new().read(&Context::new(), source).unwrap();
    assert_eq!(modules[0].functions()[0].alignment().map(|align| align.bytes()), Some(8));
    assert_eq!(rows(&modules[0]), "@f\tcall:0\tfn\talign 4\n");
}

#[test]
fn groups_win_over_inline_attributes() {
    check(
        "attributes #1 = { alignstack=4 }
         declare void @f() #0 #1 alignstack(8) writeonly
         attributes #0 = { readonly alignstack=2 }",
        "@f self fn memory(read) alignstack(4)",
    );
}

#[test]
fn the_syntax_of_llvm_3_is_read() {
    check(
        r#"@g = linker_private global i8 0
        @a = alias weak i8* @g
        declare i32 @printf(i8* nocapture, ...) address_safety
        declare void @llvm.dbg.value(metadata, i64, metadata)
        define void @f() {
          %x = load i8* @g
          call void @llvm.dbg.value(metadata !{i8 %x}, i64 0, metadata !0)
          call i32 (i8*, ...)* @printf(i8* getelementptr (i8* @g, i32 0), i8 zeroext %x)
          unwind
        }
        !0 = metadata !{i32 1, metadata !"call"}"#,
        "@printf self fn sanitize_address\n@printf self arg0 captures(none)\n@f call:1 arg1 zeroext",
    );
}

#[test]
fn line_endings_blanks_and_a_mark_change_nothing() {
    let clean = text("opaque.ll");
    let saved = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace("\n  ", "\n\t").trim_end().into(),
        [b"\xEF\xBB\xBF; caf\xE9\n", clean.as_bytes()].concat(),
    ];
    saved.iter().for_each(|file| assert_eq!(read_rows(file).unwrap(), text("opaque.rows")));
}

#[test]
fn what_is_not_ir_is_an_error_with_its_position() {
    assert_error(read_rows(""), "empty");
    assert_error(read_rows("\nint main() {}"), "2:1: not LLVM IR");
    assert_error(read_rows("#include <stdio.h>"), "-emit-llvm");
    assert_error(read_rows(b"\xFF\xFE;\0"), "UTF-16");
    assert_error(read_rows("define void @f() { ret void }\nhello"), "2:1: expected `define`");
}

#[test]
fn what_pasting_leaves_behind_is_named() {
    assert_error(
        read_rows("declare\u{A0}void @f()"),
        "1:8: expected a type, found a no-break space",
    );
    assert_error(read_rows("declare \x1B[1mvoid @f()"), "found a terminal's colour code");
    assert_error(read_rows("declare void @café()"), r"`\C3\A9`, which is not ASCII");
}

const WITH_UNKNOWN: [(&str, &str); 7] = [
    ("declare shiny noundef i8 @f()", "1:9"),
    ("declare void @f(i8 shiny(4) noundef)", "1:20"),
    ("declare void @f() shiny cold", "1:19"),
    ("declare void @f() #0\nattributes #0 = { shiny=4 cold }", "2:19"),
    ("define void @f() {\ncall void @f(i8 shiny noundef 0)\nret void }", "2:17"),
    ("define void @f() {\ncall void @f() shiny cold\nret void }", "2:16"),
    ("@g = global i8 0 shiny \"k\"", "1:18"),
];

#[test]
fn an_unknown_attribute_is_an_error_wherever_it_stands() {
    for (module, position) in WITH_UNKNOWN {
        assert_error(read_rows(module), &format!("{position}: unknown attribute `shiny`"));
    }
}

#[test]
fn skipping_reports_each_unknown_attribute_and_keeps_the_rest() {
    let newer_values = [
        "declare void @f(ptr dead_on_unwind(4) noundef)",
        "declare void @f() memory(later: read) cold",
    ];
    for source in WITH_UNKNOWN.map(|(module, _)| module).into_iter().chain(newer_values) {
        let modules = Reader::new()
            .route(Route::new().on_unknown(OnUnknown::Skip))
            .read(&Context::new(), source)
            .unwrap();
        assert_eq!(
            (modules[0].skipped().len(), rows(&modules[0]).lines().count()),
            (1, 1),
            "{source}"
        );
    }
    let mistake = Reader::new()
        .route(Route::new().on_unknown(OnUnknown::Skip))
        .read(&Context::new(), "declare void @f() align 3");
    assert_error(mistake, "power of two");
}

#[test]
fn an_undefined_group_in_hand_written_text_is_reported() {
    let modules = Reader::new().read(&Context::new(), "declare void @f() cold #7").unwrap();
    assert_eq!(modules[0].functions()[0].attrs().get(Place::Function).as_str(), "cold");
    assert_eq!(modules[0].skipped()[0].to_string(), "line 1: undefined group `#7`");
}
