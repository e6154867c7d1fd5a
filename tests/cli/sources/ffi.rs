//! Declares the functions of ffi.c, rightly.

use std::ffi::c_long;

#[repr(C)]
pub struct Pair(c_long, c_long);
#[repr(C)]
pub struct Mixed(f64, i32);
#[repr(C)]
pub struct Floats(f32, f32, f32);
#[repr(C)]
pub struct Big([i32; 5]);
#[repr(C, align(32))]
pub struct Aligned([u8; 64]);

unsafe extern "C" {
    fn narrow(a: bool, b: i8, c: u16) -> bool;
    fn after_pair(a: Pair, b: i8, c: u8) -> i16;
    fn between(a: i8, b: Mixed, c: i16, d: Floats, e: bool) -> Pair;
    fn in_memory(a: Big, b: Aligned, c: i16) -> Big;
    fn variadic(a: i8, ...) -> i32;
}

#[unsafe(no_mangle)]
pub unsafe fn call_all(mixed: Mixed, floats: Floats, big: Big, aligned: Aligned) -> Big {
    unsafe {
        let pair = between(variadic(1, 2.0, 3) as i8, mixed, 4, floats, narrow(true, -1, 5));
        in_memory(big, aligned, after_pair(pair, -6, 7))
    }
}
