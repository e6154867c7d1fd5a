//! Finds the bitcode inside objects and archives.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs;
use std::path::Path;

use irattr::module::is_bitcode;
use memchr::memmem;
use object::archive::{AIX_BIG_MAGIC, Header, MAGIC, TERMINATOR, THIN_MAGIC};
use object::read::archive::{ArchiveFile, ArchiveMember, ArchiveOffset};
use object::read::macho::{FatArch, MachOFatFile};
use object::{
    BinaryFormat, FileKind, Object, ObjectKind, ObjectSection, ObjectSymbol, SectionKind,
    SymbolKind,
};

/// Where `-fembed-bitcode` and rustc put it, the same on Apple's systems, and fat LTO.
const SECTIONS: [&str; 3] = [".llvmbc", "__bitcode", ".llvm.lto"];

/// A member with such a name is damaged if it is no object. Any other is somebody's notes.
const OBJECT_SUFFIXES: [&str; 3] = [".o", ".obj", ".bc"];

/// How deep archives and universal files may nest.
const MAX_DEPTH: usize = 3;

/// What is found in a file, or in one member of it.
pub(crate) enum Part<'a> {
    Ir(&'a [u8]),
    /// The member has no more. These are the functions that its object exports, if it has one.
    EndOfIr {
        symbols: Vec<String>,
    },
    /// It has no IR, but may have code. The reason follows "it".
    Opaque(&'static str),
    /// Why some of it cannot be read.
    Damage(String),
    /// Why the whole file has no IR.
    NoIr(String),
}

/// Gives `visit` each part of an object or archive, or any other file as it is. With a part comes
/// the name of the archive member, or the architecture of a universal file, that it belongs to.
///
/// `path` locates the members of a thin archive. Standard input has none.
pub(crate) fn for_each_part(
    bytes: &[u8],
    path: Option<&Path>,
    mut visit: impl FnMut(Option<&str>, Part<'_>),
) {
    let mut walk = Walk { visit: &mut visit, path, names: Vec::new(), parts: 0, lack: None };
    let Some(format) = Format::of(bytes) else { return walk.bare_ir(bytes) };
    walk.container(format, bytes);
    if walk.parts == 0 {
        let sort = if format == Format::Archive { "archive" } else { "object file" };
        let cause = walk.lack.unwrap_or(Lack::NotEmbedded).explanation();
        walk.emit(Part::NoIr(format!("this {sort} holds no LLVM bitcode: {cause}")));
    }
}

pub(crate) fn is_container(bytes: &[u8]) -> bool {
    Format::of(bytes).is_some()
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Archive,
    Object,
    /// One of Apple's files that hold a slice for each architecture.
    Universal32,
    Universal64,
    /// A stub in a Windows import library, which holds no code.
    Import,
}

impl Format {
    fn of(bytes: &[u8]) -> Option<Format> {
        // `FileKind` knows neither AIX's archives nor empty ones.
        if [MAGIC, THIN_MAGIC, AIX_BIG_MAGIC].iter().any(|magic| bytes.starts_with(magic)) {
            return Some(Format::Archive);
        }
        Some(match FileKind::parse(bytes).ok()? {
            FileKind::MachOFat32 => Format::Universal32,
            FileKind::MachOFat64 => Format::Universal64,
            FileKind::CoffImport => Format::Import,
            _ => Format::Object,
        })
    }
}

/// Why an object has no bitcode, so that we do not advise a flag that was used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lack {
    NotEmbedded,
    Linked,
    Stripped,
    MarkerOnly,
    Bundle,
    Gcc,
}

impl Lack {
    fn shown_by(section: &str) -> Option<Lack> {
        match section {
            ".llvmcmd" | "__cmdline" => Some(Lack::Stripped),
            "__bundle" => Some(Lack::Bundle),
            _ => section.starts_with(".gnu.lto_").then_some(Lack::Gcc),
        }
    }

    fn explanation(self) -> &'static str {
        match self {
            Lack::NotEmbedded => {
                "it is machine code only. `clang -c` keeps bitcode with `-fembed-bitcode` or \
                 `-flto`, and rustc with `-C embed-bitcode=yes`; `ld -r` and `strip` may drop it"
            }
            Lack::Linked => {
                "it is linked, and a linker keeps at most what `-fembed-bitcode` wrote: give the \
                 objects or archives that went into it"
            }
            Lack::Stripped => "it was embedded, and has since been stripped",
            Lack::MarkerOnly => {
                "its bitcode section is an empty marker, as `-fembed-bitcode=marker` leaves: use \
                 `-fembed-bitcode=all`"
            }
            Lack::Bundle => "Apple's linker has packed it into a xar bundle: extract that first",
            Lack::Gcc => "GCC wrote it, and its link-time code is not LLVM's: build it with clang",
        }
    }
}

/// Only these formats have an `ld -r`, which can join code without bitcode to code that has it.
/// Weak symbols are left out, since code generators make thunks of their own.
fn exported_functions(file: &object::File<'_>) -> Vec<String> {
    if ![BinaryFormat::Elf, BinaryFormat::MachO].contains(&file.format()) {
        return Vec::new();
    }
    let is_code =
        |index| file.section_by_index(index).is_ok_and(|it| it.kind() == SectionKind::Text);
    let exported = file.symbols().filter(|symbol| {
        symbol.is_global() && !symbol.is_weak() && symbol.section_index().is_some_and(is_code)
    });
    let names =
        exported.filter(|it| it.kind() != SymbolKind::Data).filter_map(|it| it.name_bytes().ok());
    names.map(|name| String::from_utf8_lossy(name).into_owned()).collect()
}

struct Walk<'a> {
    visit: &'a mut dyn FnMut(Option<&str>, Part<'_>),
    path: Option<&'a Path>,
    /// The members that lead to where we are.
    names: Vec<String>,
    /// How many pieces of IR, whole or damaged, there have been.
    parts: usize,
    /// The most telling cause seen so far.
    lack: Option<Lack>,
}

impl Walk<'_> {
    fn emit(&mut self, part: Part<'_>) {
        let member = (!self.names.is_empty()).then(|| self.names.join("/"));
        self.parts += usize::from(matches!(part, Part::Ir(_) | Part::Damage(_)));
        (self.visit)(member.as_deref(), part);
    }

    fn fail(&mut self, message: impl Display) {
        self.emit(Part::Damage(message.to_string()));
    }

    fn bare_ir(&mut self, bytes: &[u8]) {
        self.emit(Part::Ir(bytes));
        self.emit(Part::EndOfIr { symbols: Vec::new() });
    }

    fn container(&mut self, format: Format, bytes: &[u8]) {
        let (sort, walked) = match format {
            Format::Import => return,
            Format::Object => ("object file", self.object(bytes)),
            _ if self.names.len() >= MAX_DEPTH => {
                return self.fail(format_args!("archives are nested more than {MAX_DEPTH} deep"));
            }
            Format::Archive => ("archive", self.archive(bytes)),
            Format::Universal32 => {
                ("universal file", self.slices::<object::macho::FatArch32>(bytes))
            }
            Format::Universal64 => {
                ("universal file", self.slices::<object::macho::FatArch64>(bytes))
            }
        };
        if let Err(error) = walked {
            self.fail(format_args!("cannot read this {sort}, which may be cut short: {error}"));
        }
    }

    /// `ld -r` leaves a section of each sort that its inputs had, and may leave several of one name.
    fn object(&mut self, bytes: &[u8]) -> object::Result<()> {
        let file = object::File::parse(bytes)?;
        if matches!(file.kind(), ObjectKind::Executable | ObjectKind::Dynamic) {
            self.lack = self.lack.max(Some(Lack::Linked));
        }
        let (parts_before, mut has_code) = (self.parts, false);
        for section in file.sections() {
            let name = String::from_utf8_lossy(section.name_bytes()?);
            has_code |= section.kind() == SectionKind::Text && section.size() > 0
                || matches!(Lack::shown_by(&name), Some(Lack::Gcc | Lack::Bundle));
            if !SECTIONS.contains(&&*name) {
                self.lack = self.lack.max(Lack::shown_by(&name));
                continue;
            }
            match section.uncompressed_data() {
                Ok(data) => self.section(&name, &data),
                Err(error) => self.fail(format_args!("cannot read section `{name}`: {error}")),
            }
        }
        if self.parts > parts_before {
            self.emit(Part::EndOfIr { symbols: exported_functions(&file) });
        } else if has_code {
            self.emit(Part::Opaque("has machine code and no bitcode"));
        }
        Ok(())
    }

    fn section(&mut self, name: &str, data: &[u8]) {
        // A marker is empty or a zero byte, and a linker may have put real bitcode after it.
        match data.iter().position(|&byte| byte != 0).map(|start| &data[start..]) {
            None => self.lack = self.lack.max(Some(Lack::MarkerOnly)),
            Some(data) if is_bitcode(data) => self.emit(Part::Ir(data)),
            Some(_) => self.fail(format_args!("section `{name}` does not start as bitcode does")),
        }
    }

    fn slices<A: FatArch>(&mut self, bytes: &[u8]) -> object::Result<()> {
        for slice in MachOFatFile::<A>::parse(bytes)?.arches() {
            let name = format!("{:?}", slice.architecture()).to_lowercase();
            self.member(name, slice.data(bytes).map(Cow::from));
        }
        Ok(())
    }

    fn archive(&mut self, bytes: &[u8]) -> object::Result<()> {
        let archive = ArchiveFile::parse(bytes)?;
        if archive.is_thin() {
            return self.thin_archive(&archive);
        }
        let mut end = 0;
        for member in archive.members() {
            match &member {
                Ok(member) => end = self.stored_member(member, bytes),
                Err(error) => self
                    .fail(format_args!("the member header after byte {end} is damaged: {error}")),
            }
            if member.and_then(|member| member.data(bytes)).is_err() {
                self.salvage(&archive, bytes, end);
                break;
            }
        }
        Ok(())
    }

    /// Each header gives the way to the next, so after a damaged one we search for the others.
    fn salvage(&mut self, archive: &ArchiveFile<'_>, bytes: &[u8], mut end: usize) {
        let terminators = memmem::find_iter(bytes, &TERMINATOR);
        for start in terminators.filter_map(|at| (at + 2).checked_sub(size_of::<Header>())) {
            if start >= end
                && let Ok(member) = archive.member(ArchiveOffset(start as u64))
            {
                end = self.stored_member(&member, bytes);
            }
        }
    }

    /// Returns where the member ends. If its size is past belief, that is where it starts.
    fn stored_member(&mut self, member: &ArchiveMember<'_>, archive: &[u8]) -> usize {
        let data = member.data(archive);
        let end = member.file_range().0 as usize + data.map_or(0, <[u8]>::len);
        let data = data.map(Cow::from).map_err(|_| "the archive ends inside it: it is cut short");
        self.member(String::from_utf8_lossy(member.name()).into_owned(), data);
        end
    }

    /// A thin archive holds only the paths of its members, from its own directory.
    fn thin_archive(&mut self, archive: &ArchiveFile<'_>) -> object::Result<()> {
        let Some(directory) = self.path.and_then(Path::parent).filter(|_| self.names.is_empty())
        else {
            self.fail("this archive is thin, and only names its members: give its own path");
            return Ok(());
        };
        for member in archive.members() {
            let name = String::from_utf8_lossy(member?.name()).into_owned();
            let path = directory.join(&name);
            // A device or a pipe might never end.
            let data = match fs::metadata(&path) {
                Ok(metadata) if !metadata.is_file() => Err("it is not a file".to_owned()),
                _ => fs::read(&path).map(Cow::from).map_err(|error| error.to_string()),
            };
            self.member(name, data);
        }
        Ok(())
    }

    fn member(&mut self, name: String, data: Result<Cow<'_, [u8]>, impl Display>) {
        let is_named_as_object = OBJECT_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
        let (is_text_ir, is_metadata) = (name.ends_with(".ll"), name.ends_with(".rmeta"));
        self.names.push(name);
        match data {
            Err(error) => self.fail(error),
            Ok(data) if is_bitcode(&data) || is_text_ir => self.bare_ir(&data),
            Ok(data) => match Format::of(&data) {
                Some(format) => self.container(format, &data),
                None if is_named_as_object && !data.is_empty() => {
                    self.fail("it is neither bitcode nor an object of a known format");
                }
                None if data.contains(&0) && !is_metadata => {
                    self.emit(Part::Opaque("is in a format that is not known"))
                }
                None => {}
            },
        }
        self.names.pop();
    }
}
