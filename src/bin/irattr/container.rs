//! Bitcode inside objects and archives.

use irattr::module::is_bitcode;
use object::read::archive::ArchiveFile;
use object::{FileKind, Object, ObjectSection};

/// Where `-fembed-bitcode` and rustc put it, the same on Apple's systems, and fat LTO.
const SECTIONS: [&str; 3] = [".llvmbc", "__bitcode", ".llvm.lto"];

const HINT: &str =
    "build it with `clang -fembed-bitcode`, `clang -flto` or `rustc -C embed-bitcode=yes`";

/// IR from a file, with the name of the archive member that held it.
pub(crate) struct Part<'a> {
    pub(crate) member: Option<String>,
    pub(crate) bytes: &'a [u8],
}

/// Returns the IR in an object or archive, or any other file as it is.
pub(crate) fn parts(bytes: &[u8]) -> Result<Vec<Part<'_>>, String> {
    let (parts, sort) = match FileKind::parse(bytes) {
        Ok(FileKind::Archive) => (in_archive(bytes), "archive"),
        Ok(_) => (
            in_object(bytes)
                .map(|found| Vec::from_iter(found.map(|bytes| Part { member: None, bytes }))),
            "object file",
        ),
        Err(_) => return Ok(vec![Part { member: None, bytes }]),
    };
    let parts = parts.map_err(|error| format!("cannot read this {sort}: {error}"))?;
    if parts.is_empty() {
        Err(format!("this {sort} holds no LLVM bitcode: {HINT}"))
    } else {
        Ok(parts)
    }
}

type Failure = Box<dyn std::error::Error>;

fn in_object(bytes: &[u8]) -> Result<Option<&[u8]>, Failure> {
    let file = object::File::parse(bytes)?;
    let section = SECTIONS.iter().find_map(|name| file.section_by_name(name));
    // `-fembed-bitcode=marker` leaves the section without content.
    Ok(section.map(|section| section.data()).transpose()?.filter(|data| is_bitcode(data)))
}

fn in_archive(bytes: &[u8]) -> Result<Vec<Part<'_>>, Failure> {
    let archive = ArchiveFile::parse(bytes)?;
    if archive.is_thin() {
        return Err("it is thin, and only names its members: give those instead".into());
    }
    let mut parts = Vec::new();
    for member in archive.members() {
        let member = member?;
        let (name, data) = (String::from_utf8_lossy(member.name()), member.data(bytes)?);
        let found = match FileKind::parse(data) {
            Ok(FileKind::CoffImport) | Err(_) => is_bitcode(data).then_some(data),
            Ok(_) => in_object(data).map_err(|error| format!("{name}: {error}"))?,
        };
        parts.extend(found.map(|bytes| Part { member: Some(name.into_owned()), bytes }));
    }
    Ok(parts)
}
