//! Calls of the C library and of intrinsics, for `list --inferred`.

use std::ffi::{CStr, c_char};

#[no_mangle]
pub unsafe fn order(text: *const c_char, other: &[u8], angle: f64) -> (i8, u32, f64) {
    let bytes = CStr::from_ptr(text).to_bytes().to_vec();
    (bytes[..].cmp(other) as i8, other.len().count_ones(), angle.sin() + angle.cbrt() + angle.tanh())
}
