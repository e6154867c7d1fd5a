//! Naming a file that is neither text nor bitcode, where a syntax error would not help.

use crate::{Error, ErrorKind};

const UTF16: &str = "the text is UTF-16: save it as UTF-8";
const TAKE_OUT: &str = "take out the bitcode that it holds, if any";
const COMPILE: &str = "compile its source with `-emit-llvm`";
const UNPACK: &str = "unpack it first";

/// The first bytes of a file, what it then is, and what to do about it.
const SIGNATURES: [(&[u8], &str, &str); 17] = [
    (b"\x7FELF", "an ELF file", TAKE_OUT),
    (b"\xCF\xFA\xED\xFE", "a Mach-O file", TAKE_OUT),
    (b"\xCE\xFA\xED\xFE", "a Mach-O file", TAKE_OUT),
    (b"\x64\x86", "a COFF object", TAKE_OUT),
    (b"\x64\xAA", "a COFF object", TAKE_OUT),
    (b"\0asm", "a WebAssembly file", TAKE_OUT),
    (b"DXBC", "a DirectX container", TAKE_OUT),
    (b"\x03\x02\x23\x07", "SPIR-V", "translate it to LLVM IR first"),
    (b"CPCH", "a precompiled header or module of clang", COMPILE),
    (b"MZ", "a Windows program or library", COMPILE),
    (b"!<arch>\n", "an archive", "read its members one by one"),
    (b"!<thin>\n", "a thin archive", "read its members one by one"),
    (b"\x1F\x8B", "compressed with gzip", UNPACK),
    (b"\x28\xB5\x2F\xFD", "compressed with zstd", UNPACK),
    (b"\xFD7zXZ\0", "compressed with xz", UNPACK),
    (b"BZh", "compressed with bzip2", UNPACK),
    (b"PK\x03\x04", "a zip archive", UNPACK),
];

/// A file with a control character this near its start is taken for binary.
const SNIFFED_BYTES: usize = 1024;

/// Returns a better error for `bytes`, which failed to read as text, if they are not text at all.
pub(super) fn diagnose(bytes: &[u8]) -> Option<Error> {
    let error = |message: &str| Error::of(ErrorKind::Syntax, message);
    if let Some((_, what, advice)) = SIGNATURES.iter().find(|row| bytes.starts_with(row.0)) {
        return Some(error(&format!("not LLVM IR: the file is {what}; {advice}")));
    }
    let start = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    // In ASCII text that is saved as UTF-16, every other byte is zero.
    let has_zeros_from = |first| start.iter().skip(first).step_by(2).take(8).all(|&byte| byte == 0);
    match start {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            Some(error("the text is UTF-32: save it as UTF-8").at(0..4))
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Some(error(UTF16).at(0..2)),
        [_, _, _, _, ..] if has_zeros_from(0) != has_zeros_from(1) => Some(error(UTF16).at(0..2)),
        [0, ..] if bytes.iter().all(|&byte| byte == 0) => {
            Some(error("not LLVM IR: the file holds only zero bytes"))
        }
        _ => start
            .iter()
            .any(is_binary)
            .then(|| error("not LLVM IR: the file is binary, and does not start as bitcode does")),
    }
}

/// The control characters that text never has: all but white space and the start of a colour code.
fn is_binary(byte: &u8) -> bool {
    matches!(byte, 0..=8 | 0x0E..=0x1A | 0x1C..=0x1F)
}
