//! Text that real tools and real people write.

use irattr::module::Reader;
use irattr::rules::Rules;
use irattr::{Context, ErrorKind, OnUnknown, Release, Route};

use crate::support::{assert_fails, data, read, rows, rows_for, sites, try_read};

#[track_caller]
fn check(module: &str, expected: &str) {
    assert_eq!(rows(&read(module)).replace('\t', " ").trim_end(), expected);
}

#[test]
fn the_syntax_and_the_records_of_llvm_23_are_read() {
    for name in ["syntax-23.ll", "syntax-23.bc"] {
        let module = read(data(name));
        assert_eq!(rows_for(&module, Some(Release::LLVM_23)).into_bytes(), data("syntax-23.rows"));
        for site in sites(&module) {
            assert_eq!(Rules::ANY.verify(site.attrs(), site.signature().unwrap()), [], "{name}");
        }
    }
}

#[test]
fn a_byte_type_is_no_integer() {
    let faults = |ty| {
        let module = read(format!("declare void @f({ty} range(i8 0, 1))"));
        let site = module.functions()[0].site();
        Rules::ANY.verify(site.attrs(), site.signature().unwrap()).len()
    };
    assert_eq!(["i8", "b8"].map(faults), [0, 1]);
    assert_fails(try_read("declare void @f(b0)"), ErrorKind::Limit, "1:17: expected a byte type's");
    assert_fails(try_read("declare void @f(b8388609)"), ErrorKind::Limit, "limit of 2^23");
}

#[test]
fn an_unknown_attribute_is_kept_on_request_wherever_it_stands() {
    let text = "@g = global i8 0 aa
        define bb i8 @f(i8 more(1, (2)) noundef) dd #0 {
          call void @f(i8 memory(later: read) 0) ee cold
          new_instruction i8 0
        }
        attributes #0 = { ff=4 }";
    let reader = Reader::new().route(Route::new().on_unknown(OnUnknown::Keep));
    let module = reader.read(&Context::new(), text).unwrap().remove(0);
    let expected = "@f\tself\tfn\tdd ff=4\n@f\tself\tret\tbb\n@f\tself\targ0\tnoundef more(1, (2))\n\
        @f\tcall:0\tfn\tcold ee\n@f\tcall:0\targ0\tmemory(later: read)\n@g\tglobal\tfn\taa\n";
    assert_eq!((&*rows(&module), module.skipped()), (expected, &[][..]));
}

#[test]
fn without_the_option_the_error_names_it() {
    for tail in ["nounwnid", "memory(later: read)"] {
        let result = try_read(format!("declare void @f() {tail}"));
        assert_fails(result, ErrorKind::UnknownAttribute, "`OnUnknown::Keep`");
    }
}

#[test]
fn of_two_definitions_of_a_group_the_last_wins() {
    check(
        "declare void @f() #0 attributes #0 = { cold } attributes #0 = { hot }",
        "@f self fn hot",
    );
}

#[test]
fn tokens_need_no_space_between_them() {
    check(
        "declare void@k(i16zeroext,i8addrspace(1)*nocapture,float,i1)#0nounwind
        define void@f(i32%0){add i32%0,1call void@k(i16signext-1,ptr null,float inreg-1.0,i1true)\
        #0add i32 1,%0call void@f(i32-1,b8noundef-1,float inreg-inf),!x ! 0ret void}
        attributes#0={cold}! 0=! {! \"a\"}",
        "@k self fn cold nounwind\n@k self arg0 zeroext\n@k self arg1 captures(none)\n\
        @f call:0 fn cold\n@f call:0 arg0 signext\n@f call:0 arg2 inreg\n\
        @f call:1 arg1 noundef\n@f call:1 arg2 inreg",
    );
    check("declare void @f(i16 range(i16-1,5))", "@f self arg0 range(i16 -1, 5)");
    assert_fails(
        try_read("declare void @f() no-unwind"),
        ErrorKind::UnknownAttribute,
        "`no-unwind`",
    );
}

#[test]
fn a_call_is_found_after_a_run_of_tokens_without_spaces() {
    let body = "i1".repeat(200);
    check(&format!("define void @f() {{ {body}call void @f() cold }}"), "@f call:0 fn cold");
}

#[test]
fn an_address_space_may_have_a_name_from_the_data_layout() {
    let layout = r#"target datalayout = "p2(global):32:32-pu3(odd):16:16-A5""#;
    let held = |name| format!(r#"{layout} declare void @f(ptr byval(ptr addrspace("{name}")))"#);
    for (name, ty) in [
        ("global", "ptr addrspace(2)"),
        ("odd", "ptr addrspace(3)"),
        ("A", "ptr addrspace(5)"),
        ("G", "ptr"),
    ] {
        check(&held(name), &format!("@f self arg0 byval({ty})"));
    }
    assert_fails(try_read(held("local")), ErrorKind::Syntax, "a name from the data layout");
}

#[test]
fn only_the_words_themselves_are_calls() {
    check(
        r#"define void @f() {
        call: recall: "call": %call.invoke = add i8 %vok, @call, !call !{} ; call void @f() hot
          /* call void @f() hot */ store [4 x i8] c"call", %"invoke }" { i8 0 }, $call
        default: invoke void @f() cold to label %call unwind label %callbr
        }"#,
        "@f call:0 fn cold",
    );
}

#[test]
fn damage_inside_a_body_is_an_error_where_it_stands() {
    let bodies = [
        ("ret void\ndefine void @g() {\nret void\n}", "3:1", "found `define`"),
        ("\u{A0}call void @f()\n}", "2:1", "a no-break space"),
        ("ret \x1B[1mvoid\n}", "2:5", "colour code"),
        ("ret void / 2\n}", "2:10", "found `/`"),
        ("ret void \"\n}", "2:10", "an unclosed string"),
    ];
    for (body, position, cause) in bodies {
        let text = format!("define void @f() {{\n{body}");
        assert_fails(try_read(&text), ErrorKind::Syntax, position);
        assert_fails(try_read(&text), ErrorKind::Syntax, cause);
    }
}

#[test]
fn metadata_that_is_used_and_not_defined_shows_a_cut() {
    let printed = |rest| try_read(format!("source_filename = \"a\"\n!0 = !{{!1}}\n{rest}"));
    assert_fails(printed(""), ErrorKind::Syntax, "2:8: `!1` is never defined");
    assert_fails(printed("!1 = distinct !DIFile(a: !2)"), ErrorKind::Syntax, "`!2` is never");
    assert!(printed("!1 = !{!\"!2\"} ; !2").is_ok());
    assert_fails(try_read("!0 = !{!7}"), ErrorKind::Syntax, "`!7` is never defined");
}

#[test]
fn what_shares_a_line_with_metadata_is_not_passed_over() {
    check(
        "source_filename = \"a\"\n!0 = !{}\n!1 = !{} declare void @f() #0\n\
         !2 = !{} attributes #0 = { cold }\n!3 = !{\n!2 }\n!4 = !{}",
        "@f self fn cold",
    );
    let nodes = String::from_iter((0..100_000).map(|n| format!("!{n} = !{{}} ")));
    assert!(try_read(format!("source_filename = \"a\"\n{nodes}")).is_ok());
}

#[test]
fn text_that_starts_like_an_earlier_parameter_is_read_for_itself() {
    check(
        "define void @f(ptr noundef %p, i8 %x) {
           call void @f(ptr noundef null, i8 1)
           call void @f(ptr noundef nonnull null, i8 inreg 1)
           call void @f(ptr noundef align 8 %p, i8 signext add (i8 1, i8 2))
         }
         declare void @g(ptr noundef nonnull, i8 zeroext)",
        "@f self arg0 noundef\n@f call:0 arg0 noundef\n@f call:1 arg0 noundef nonnull\n\
         @f call:1 arg1 inreg\n@f call:2 arg0 noundef align 8\n@f call:2 arg1 signext\n\
         @g self arg0 noundef nonnull\n@g self arg1 zeroext",
    );
    check(
        r#"declare void @f(ptr sret(ptr addrspace("A")) %p) target datalayout = "A5"
        declare void @g(ptr byval(%T) %p) %T = type i8 declare void @h(ptr byval(%T) %p)"#,
        "@f self arg0 sret(ptr)\n@g self arg0 byval(%T)\n@h self arg0 byval(i8)",
    );
}

#[test]
fn a_repeated_parameter_is_reported_each_time_at_its_own_position() {
    let text =
        "declare void @f(i8 nonnull %a, i8 nonnull %b)\ndeclare void @g(i8 new %a, i8 new %b)";
    let reader = Reader::new().route(Route::new().on_unknown(OnUnknown::Skip));
    let module = reader.read(&Context::new(), text).unwrap().remove(0);
    let site = module.functions()[0].site();
    let spans = Rules::ANY
        .verify(site.attrs(), site.signature().unwrap())
        .into_iter()
        .map(|fault| site.span_of(&fault).unwrap());
    assert_eq!((Vec::from_iter(spans), module.skipped().len()), (vec![19..26, 34..41], 2));
}

#[test]
fn a_call_of_a_name_that_is_never_defined_is_an_error_at_the_first() {
    let text = "define void @f() {\ncall void @llvm.x()\ncall void @z()\ncall void @a() }";
    assert_fails(try_read(text), ErrorKind::Syntax, "3:11: `@z` is never defined");
    assert_fails(try_read("declare void @f() @\"f\" = global i8 0"), ErrorKind::Syntax, "twice");
}

#[test]
fn a_binary_file_is_named_for_what_it_is() {
    let files: [(&[u8], &str); 10] = [
        (b"\x7FELF\x02\x01\x01\0", "an ELF file"),
        (b"\0asm\x01\0\0\0", "WebAssembly"),
        (b"!<arch>\n/    ", "an archive"),
        (b"\x1F\x8B\x08\0", "gzip"),
        (b"\x03\x02\x23\x07\0\0\x01\0", "SPIR-V"),
        (b"\x89PNG\r\n\x1A\n\0\0\0\r", "the file is binary"),
        (&[0; 4096], "only zero bytes"),
        (b"\xFF\xFE\0\0;\0\0\0", "UTF-32"),
        (b"d\0e\0c\0l\0", "UTF-16"),
        (b"\0d\0e\0c\0l", "UTF-16"),
    ];
    for (bytes, cause) in files {
        assert_fails(try_read(bytes), ErrorKind::Syntax, cause);
    }
    assert_eq!(try_read(files[0].0).unwrap_err().line(), None);
    // Text that has begun well is damaged rather than binary, and the position helps.
    assert_fails(try_read("declare void @f()\ndeclare void @g()\n\0"), ErrorKind::Syntax, "3:1");
}

#[test]
fn rare_constants_and_directives_are_passed() {
    let text = r#"
        @a = global <2 x i8> <i8 1, i8 2>, !tag !0 "a"
        @b = global ptr getelementptr inbounds inrange(0, 1) (i8, ptr @a, i64 1) "b"
        @c = global ptr dso_local_equivalent @f "c"
        @d = global ptr no_cfi @f "d"
        @e = global [2 x ptr] [ptr @b, ptr @b] "e"
        define void @f(i8 %x) {
          br label %next
        next:
          call void @llvm.x(metadata i8 %x, metadata ! "a", metadata !{}, <1 x i8> inreg <i8 0>)
          br label %next
        }
        uselistorder_bb @f, %next, { 1, 0 }
        uselistorder ptr @b, { 1, 0 }
        deplibs = ["m"]
        !0 = !{}
        ^0 = module: (path: "a", hash: (0, 0, 0, 0, 0))
        ^1 = blockcount: 1
        declare void @llvm.x(metadata, metadata, metadata, <1 x i8>) cold"#;
    let globals = ["a", "b", "c", "d", "e"].map(|name| format!("\n@{name} global fn \"{name}\""));
    check(text, &format!("@f call:0 arg3 inreg\n@llvm.x self fn cold{}", globals.concat()));
}

#[test]
fn what_llvm_would_refuse_around_attributes_is_refused() {
    let empty = try_read("declare void @f() #0 attributes #0 = { }");
    assert_fails(empty, ErrorKind::Syntax, "1:33: group `#0` is empty");
    let twice = try_read(r#"declare void @f() section "a" section "b""#);
    assert_fails(twice, ErrorKind::Syntax, "1:31: the function already has `section`");
}

#[test]
fn an_undefined_group_is_named_once_and_only_an_edit_takes_it_for_a_cut() {
    let functions = "declare void @f() cold #7\ndeclare void @g() #7\n";
    let printed = format!("; ModuleID = 'a'\n{functions}");
    let module = read(&printed);
    assert_eq!(rows(&module), "@f\tself\tfn\tcold\n");
    let [skipped] = module.skipped() else { panic!("{:?}", module.skipped()) };
    assert_eq!(skipped.to_string(), "line 2: undefined group `#7`");
    assert_eq!(skipped.kind(), ErrorKind::Damaged);

    let edit = irattr::module::Edit::new();
    assert_fails(
        edit.apply(printed.as_bytes()),
        ErrorKind::Syntax,
        "2:24: group `#7` is never defined",
    );
    assert!(edit.apply(functions.as_bytes()).is_ok());
}

#[test]
fn lines_are_counted_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["; one", "", "declare void @f() #7", "declare void @g(i8 align 3)"].join(end);
        assert_fails(try_read(&text), ErrorKind::InvalidValue, "4:20: ");
        assert_eq!(read(text.replace("align 3", "")).skipped()[0].line(), Some(3));
    }
}

#[test]
fn an_error_names_the_one_limit_that_a_type_passed() {
    let chain = |length, body: fn(usize) -> String| {
        let aliases = (0..length).map(|n| format!("%t{} = type {}\n", n + 1, body(n)));
        let aliases = String::from_iter(aliases);
        try_read(format!("%t0 = type i8\n{aliases}declare void @f(ptr byval(%t{length}))"))
    };
    let deep = chain(300, |n| format!("[1 x %t{n}]")).unwrap_err();
    assert_eq!(deep.message(), "types are nested over the limit of 256 levels");
    let long = chain(20, |n| format!("[1 x {{ %t{n}, %t{n} }}]")).unwrap_err();
    assert_eq!(long.message(), "a type's spelling is over the limit of 1048576 bytes");
}

#[test]
fn up_to_llvm_3_6_a_variadic_call_names_a_pointer_to_its_type() {
    let result = |call: &str| {
        let module = read(format!("define void @f() {{ call {call} }}"));
        module.functions()[0].calls()[0].signature().unwrap().type_at(irattr::Place::Return)
    };
    assert_eq!(result("i8 (i1, ...)* @f(i1 0, i1 0)"), Some(irattr::ValueType::integer(8)));
    for gives_a_pointer in ["i8 (i1, ...)* @f(i9 0)", "i8 (i1)* @f(i1 0)"] {
        assert_eq!(result(gives_a_pointer), Some(irattr::ValueType::POINTER));
    }
}

#[test]
fn skipped_brackets_may_hold_brackets_in_strings_and_comments() {
    check(
        "!0 = !{!\"}\", !{} ; }\n/* } */ } @g = global [1 x [1 x i8]] [[1 x i8] c\"]\"]
         define void @f() { call void @f(i8 add (i8 1, /* ) */ i8 add (i8 1, i8 1))) cold }",
        "@f call:0 fn cold",
    );
}

#[test]
fn a_module_may_have_types_that_only_older_releases_allowed() {
    check("declare void @f(void (label)* nest, x86_amx*)", "@f self arg0 nest");
}

#[test]
fn a_fault_in_a_string_is_reported_at_the_string() {
    let text = r#"declare void @f() "k" "frame-pointer"="odd" cold"#;
    let module = read(text);
    let site = module.functions()[0].site();
    let span =
        site.span_of(&Rules::ANY.verify(site.attrs(), site.signature().unwrap())[0]).unwrap();
    assert_eq!(&text[span], r#""frame-pointer"="odd""#);
}
