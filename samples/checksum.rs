//! The Rust half of a program. In checksum.c, `byte` is signed.
#![no_std]

unsafe extern "C" {
    safe fn add_byte(sum: i32, byte: u8) -> i32;
}

#[unsafe(no_mangle)]
pub fn checksum(first: u8, second: u8) -> i32 {
    add_byte(add_byte(0, first), second)
}
