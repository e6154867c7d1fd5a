//! Bitcode that LLVM reads but would not have written.

use irattr::module::{self, Reader};
use irattr::{Context, ErrorKind, OnUnknown, Release, Route};

use crate::bitstream::{ARRAY, BLOB, BYTE, Part, Writer};
use crate::support::{assert_fails, data, read, rows, sites, try_read};

const FUNCTION_SLOT: u64 = u32::MAX as u64;
const COLD_GROUP: [u64; 4] = [1, FUNCTION_SLOT, 0, 36];

/// A module that declares `void @f()` with list `list`. Its one list names `groups`.
fn bitcode(
    writer: &str,
    group: &[u64],
    groups: &[u64],
    list: u64,
    more: impl FnOnce(&mut Writer),
) -> Vec<u8> {
    Writer::file(|file| {
        file.block(13, |block| block.blob(1, writer));
        file.block(8, |module| {
            module.record(1, &[2]);
            module.block(10, |block| block.record(3, group));
            module.block(9, |block| block.record(2, groups));
            module.block(17, |types| {
                types.record(2, &[]);
                types.record(21, &[0, 0]);
            });
            module.record(8, &[0, 1, 1, 0, 1, 0, list, 0, 0, 0]);
            more(module);
        });
        file.block(23, |block| block.blob(1, "f"));
    })
}

fn cold(more: impl FnOnce(&mut Writer)) -> Vec<u8> {
    bitcode("other 1.0", &COLD_GROUP, &[1], 1, more)
}

#[test]
fn what_zig_writes_is_read() {
    let module = read(data("zig.bc"));
    // LLVM would replace the attributes of the intrinsics.
    let own = rows(&module)
        .lines()
        .filter(|row| !row.starts_with("@llvm."))
        .map(|row| row.to_owned() + "\n")
        .collect::<String>();
    assert_eq!(own.into_bytes(), data("zig.rows"));
    assert!(sites(&module).all(|site| {
        irattr::rules::Rules::ANY.verify(site.attrs(), site.signature().unwrap()).is_empty()
    }));
}

#[test]
fn a_record_layout_that_cannot_be_used_is_an_error_only_when_it_is() {
    let layouts: [&[Part]; 4] =
        [&[BYTE, ARRAY, BYTE, ARRAY, BYTE], &[ARRAY, BYTE], &[BYTE, ARRAY, BLOB], &[(2, Some(1))]];
    for parts in layouts {
        assert_eq!(rows(&read(cold(|module| module.layout(parts)))), "@f\tself\tfn\tcold\n");
        let used = cold(|module| {
            module.layout(parts);
            module.fixed(4, 4);
        });
        assert_fails(try_read(used), ErrorKind::Damaged, "record layout 4 is malformed");
    }
    for parts in [&[][..], &[(1, Some(33))], &[(6, None)]] {
        assert_fails(
            try_read(cold(|module| module.layout(parts))),
            ErrorKind::Damaged,
            "malformed",
        );
    }
    assert_fails(try_read(cold(|module| module.layout(&[BYTE; 257]))), ErrorKind::Limit, "256");
}

#[test]
fn text_may_be_a_blob() {
    assert_eq!(read(cold(|module| module.blob(2, "wasm32"))).triple(), Some("wasm32"));
}

#[test]
fn a_number_longer_than_64_bits_is_an_error_at_its_position() {
    let longest = cold(|module| module.record(99, &[u64::MAX]));
    assert!(try_read(longest).is_ok());
    let longer = cold(|module| {
        module.fixed(3, 4);
        (0..14).for_each(|_| module.fixed(0x3F, 6));
    });
    assert_fails(try_read(longer), ErrorKind::Damaged, "a number is longer than 64 bits");
}

#[test]
fn a_missing_group_or_list_is_damage_only_if_llvm_wrote_the_file() {
    for (groups, list, missing) in [([1, 7], 1, "group 7"), ([1, 1], 2, "list 2")] {
        let by = |writer| try_read(bitcode(writer, &COLD_GROUP, &groups, list, |_| {}));
        assert_fails(by("LLVM22.1.0"), ErrorKind::Damaged, missing);
        let module = by("other").unwrap();
        assert!(matches!(module.skipped(), [only] if only.message().contains(missing)));
        assert_eq!(module.lists().next().unwrap().is_empty(), list == 2);
    }
}

#[test]
fn the_layout_of_memory_tells_a_vendor_s_release() {
    for (layout, release) in [(1, Release::LLVM_22), (2, Release::LLVM_23)] {
        let group = [1, FUNCTION_SLOT, 1, 86, layout << 56];
        let module = read(bitcode("APPLE_1_1700", &group, &[1], 1, |_| {}));
        assert_eq!(
            (module.writer(), module.route()),
            (None, Route::new().triple("").writer(release))
        );
    }
}

#[test]
fn an_unknown_kind_is_refused_skipped_or_kept() {
    let bytes = bitcode("LLVM24.1.0", &[1, FUNCTION_SLOT, 1, 200, 9, 0, 36], &[1], 1, |_| {});
    assert_fails(try_read(&bytes), ErrorKind::UnknownAttribute, "200");
    let with = |reader: Reader| {
        let module = reader.read(&Context::new(), &bytes).unwrap().remove(0);
        (rows(&module), module.skipped().len())
    };
    assert_eq!(
        with(Reader::new().route(Route::new().on_unknown(OnUnknown::Skip))),
        ("@f\tself\tfn\tcold\n".into(), 1)
    );
    let kept = "@f\tself\tfn\tcold <code 200, tag 1, 9>\n";
    assert_eq!(
        with(Reader::new().route(Route::new().on_unknown(OnUnknown::Keep))),
        (kept.into(), 0)
    );
}

#[test]
fn padding_after_bitcode_is_ignored() {
    let paddings: [&[u8]; 6] = [b"\n", b"\r\n", &[b'\n'; 15], &[0xFF; 8], b"junk", b"\0\0\0\0\x1A"];
    for name in ["opaque-22.bc", "typed-5.bc"] {
        let clean = data(name);
        for padding in paddings {
            assert_eq!(rows(&read([&clean, padding].concat())), rows(&read(&clean)), "{padding:?}");
        }
        let twice = [&clean, &b"\n\n\n"[..], &clean].concat();
        assert_eq!(Reader::new().read(&Context::new(), twice).unwrap().len(), 2);
    }
}

#[test]
fn the_start_of_another_module_is_not_taken_for_padding() {
    let clean = data("opaque-22.bc");
    for tail in [&clean[..4], &clean[..8], &clean[4..12], &[0xFF; 9]] {
        assert_fails(try_read([&clean, tail].concat()), ErrorKind::Damaged, "byte ");
    }
}

#[test]
fn before_llvm_5_names_are_in_the_module_s_own_table() {
    let of_version = |version| {
        Writer::file(|file| {
            file.block(8, |module| {
                module.record(1, &[version]);
                module.block(17, |types| {
                    types.record(2, &[]);
                    types.record(21, &[0, 0]);
                });
                (0..3).for_each(|_| module.record(8, &[1, 0, 1, 0, 0, 0, 0, 0]));
                module.block(14, |names| {
                    names.record(1, &[0, b'f'.into()]);
                    names.record(2, &[1, b'x'.into()]);
                    names.record(3, &[2, 77, b'g'.into()]);
                });
            })
        })
    };
    for module in [0, 1].map(of_version).map(read) {
        assert_eq!(
            Vec::from_iter(module.functions().iter().map(|it| it.name())),
            ["@f", "@0", "@g"]
        );
    }
    assert_fails(try_read(of_version(3)), ErrorKind::Unsupported, "unknown module version 3");
}

#[test]
fn each_record_of_a_type_has_its_spelling() {
    const BY_VAL_OF_TYPE_2: [u64; 5] = [1, 1, 6, 3, 2];
    // Type 0 is `i8`, and type 1 is that of the function.
    let types: [(u64, &[u64], &str); 20] = [
        (3, &[], "float"),
        (4, &[], "double"),
        (7, &[9], "i9"),
        (8, &[0, 3], "ptr addrspace(3)"),
        (9, &[1, 0, 0, 0], "i8 (i8, ...)"),
        (10, &[], "half"),
        (11, &[3, 0], "[3 x i8]"),
        (12, &[3, 0], "<3 x i8>"),
        (12, &[3, 0, 1], "<vscale x 3 x i8>"),
        (13, &[], "x86_fp80"),
        (14, &[], "fp128"),
        (15, &[], "ppc_fp128"),
        (17, &[], "<1 x i64>"),
        (18, &[0, 0, 0], "{ i8, i8 }"),
        (18, &[1, 0], "<{ i8 }>"),
        (21, &[0, 0, 0], "i8 (i8)"),
        (23, &[], "bfloat"),
        (24, &[], "x86_amx"),
        (25, &[2], "ptr addrspace(2)"),
        (26, &[1, 0, 7], r#"target("t", i8, 7)"#),
    ];
    for (code, operands, spelling) in types {
        let bytes = Writer::file(|file| {
            file.block(13, |block| block.blob(1, "LLVM22.1.0"));
            file.block(8, |module| {
                module.record(1, &[2]);
                module.block(10, |block| block.record(3, &BY_VAL_OF_TYPE_2));
                module.block(9, |block| block.record(2, &[1]));
                module.block(17, |types| {
                    types.record(7, &[8]);
                    types.record(21, &[0, 0, 0]);
                    types.record(19, &[b't'.into()]);
                    types.record(code, operands);
                });
                module.record(8, &[0, 1, 1, 0, 1, 0, 1, 0, 0, 0]);
            });
            file.block(23, |block| block.blob(1, "f"));
        });
        assert_eq!(rows(&read(bytes)), format!("@f\tself\targ0\tbyval({spelling})\n"));
    }
}

#[test]
fn a_record_of_any_layout_is_passed_on_the_way_to_a_call() {
    const UNWANTED: u64 = 99;
    let long = [0, u64::MAX, 1 << 40, 5, u64::MAX];
    let in_layout = |body: &mut Writer, parts: &[Part]| {
        body.layout(&[&[BYTE], parts].concat());
        body.fixed(4, 4);
        body.fixed(UNWANTED, 8);
    };
    let (chunks, word): (Part, Part) = ((2, Some(6)), (1, Some(32)));
    let records: [&dyn Fn(&mut Writer); 5] = [
        &|body| body.record(UNWANTED, &long),
        &|body| body.blob(UNWANTED, "blob!"),
        &|body| {
            in_layout(body, &[ARRAY, BYTE]);
            body.variable(3, 6);
            body.fixed(u64::MAX, 3 * 8);
        },
        &|body| {
            in_layout(body, &[chunks, chunks, chunks, chunks, chunks]);
            long.iter().for_each(|number| body.variable(*number, 6));
        },
        &|body| {
            in_layout(body, &[word, word, chunks, word, chunks, BYTE]);
            body.fixed(0, 64);
            body.variable(1 << 20, 6);
            body.fixed(0, 32);
            body.variable(1 << 30, 6);
            body.fixed(u64::MAX, 8);
        },
    ];
    for record in records {
        let bytes = cold(|module| {
            module.record(8, &[0, 0, 1, 0, 0, 0, 0, 0, 0, 0]);
            module.block(12, |body| {
                record(body);
                body.record(34, &[1, 0, 0]);
            });
        });
        let module = Reader::new().read(&Context::new(), bytes).unwrap().remove(0);
        assert_eq!(rows(&module), "@f\tself\tfn\tcold\n@0\tcall:0\tfn\tcold\n");
    }
}

#[test]
fn an_array_of_constants_takes_no_bits_and_so_has_a_limit() {
    const NO_BITS: Part = (1, Some(0));
    let with = |count| {
        try_read(cold(|module| {
            module.layout(&[BYTE, ARRAY, NO_BITS]);
            module.fixed(4, 4);
            module.fixed(99, 8);
            module.variable(count, 6);
            module.record(99, &[0; 64]);
        }))
    };
    assert!(with(256).is_ok());
    assert_fails(with(257), ErrorKind::Limit, "257 constants");
}

#[test]
fn a_count_past_the_end_of_the_file_shows_a_cut() {
    let bytes = cold(|module| {
        module.fixed(3, 4);
        module.variable(99, 6);
        module.variable(1 << 40, 6);
    });
    assert_fails(try_read(bytes), ErrorKind::Damaged, "it may be cut short");
}

#[test]
fn numbers_in_chunks_of_any_width_are_read_up_to_the_last_byte() {
    for (width, value) in (2..=32).flat_map(|width| [3, 0xFFFF_FFFF, 1 << 60].map(|n| (width, n))) {
        let bytes = Writer::file(|file| {
            file.block(8, |module| {
                module.layout(&[BYTE, (2, Some(width.into()))]);
                module.fixed(4, 4);
                module.fixed(1, 8);
                module.variable(value, width);
            })
        });
        assert_fails(try_read(bytes), ErrorKind::Unsupported, &format!("version {value}:"));
    }
}

#[test]
fn an_alias_of_llvm_3_has_a_record_of_its_own() {
    const INTERNAL: u64 = 3;
    let module = read(cold(|module| module.record(9, &[0, 0, 1, 0, INTERNAL])));
    let [alias] = module.aliases() else { panic!("one alias was written") };
    assert_eq!((alias.linkage(), alias.function_index()), (module::Linkage::Internal, Some(0)));
}
