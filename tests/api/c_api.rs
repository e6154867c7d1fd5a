//! The bridge to LLVM's C API. `llvm::c_api` holds the same table against the library.

use irattr::{Attr, Kind, Release, c_api};

use crate::support::{assert_fails, release};

/// Each integer payload, and what `LLVMCreateEnumAttribute` of LLVM 22 takes for it.
pub(crate) const VALUES: [(&str, u64); 13] = [
    ("nounwind", 0),
    ("align 4294967296", 1 << 32),
    ("alignstack(16)", 16),
    (r#"allockind("realloc,zeroed")"#, 0b1_0010),
    ("allocsize(1)", 0x1_FFFF_FFFF),
    ("allocsize(1,2)", 0x1_0000_0002),
    ("captures(address, ret: provenance)", 0x3C),
    ("dereferenceable(9)", 9),
    ("dereferenceable_or_null(7)", 7),
    ("memory(argmem: read, target_mem1: write)", 0b10_00_00_00_00_01),
    ("nofpclass(qnan pinf)", 0x202),
    ("uwtable(sync)", 1),
    ("vscale_range(2,0)", 2 << 32),
];

#[test]
fn each_payload_converts_both_ways() {
    for (text, value) in VALUES {
        let attr: Attr = text.parse().unwrap();
        assert_eq!(c_api::to_value(&attr, Release::LLVM_22), Ok(value));
        assert_eq!(c_api::from_value(attr.kind().unwrap(), value, Release::LLVM_22), Ok(attr));
    }
}

#[test]
fn what_has_no_integer_form_is_refused() {
    let to_value = |text: &str, major| c_api::to_value(&text.parse().unwrap(), release(major));
    assert_fails(to_value("byval(i8)", 22), "neither a flag nor an integer");
    assert_fails(to_value("memory(read)", 15), "needs LLVM 16");
    assert_fails(to_value("align 4294967296", 13), "needs LLVM 14");
    assert_fails(to_value("nonnull", 4), "expected 5 to 23");
    assert_fails(c_api::from_value(Kind::CAPTURES, 2, Release::LLVM_22), "not a value");
    assert_fails(c_api::from_value(Kind::COLD, 1, Release::LLVM_22), "not a value");
}
