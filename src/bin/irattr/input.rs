//! One file, read into modules.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use irattr::Context;
use irattr::module::{Module, Reader};

use crate::container::{Part, for_each_part};
use crate::output::{InputName, Problem};

/// What could be read of one file.
pub(crate) struct Input {
    pub(crate) units: Vec<Unit>,
    /// The file's contents in UTF-8, for showing the line of a fault.
    pub(crate) source: Vec<u8>,
    /// Why the file, or some members of it, could not be read.
    pub(crate) errors: Vec<Problem>,
}

/// A module, with where it came from.
pub(crate) struct Unit {
    pub(crate) name: InputName,
    pub(crate) module: Module,
}

impl Input {
    pub(crate) fn read(path: &Path, reader: &Reader) -> Input {
        let source = match contents(path) {
            Ok(bytes) => in_utf8(bytes),
            Err(error) => return Input::unreadable(path, error),
        };
        let (ctx, file) = (Context::new(), InputName::of(path));
        let (mut units, mut errors) = (Vec::new(), Vec::new());
        for_each_part(&source, (!is_stdin(path)).then_some(path), |Part { member, contents }| {
            let name = InputName { member: member.map(str::to_owned), ..file.clone() };
            let modules = contents
                .map_err(|message| name.problem(message))
                .and_then(|bytes| reader.read(&ctx, bytes).map_err(|error| name.error(&error)));
            match modules {
                Ok(modules) => units
                    .extend(modules.into_iter().map(|module| Unit { name: name.clone(), module })),
                Err(problem) => errors.push(problem),
            }
        });
        Input { units, source, errors }
    }

    pub(crate) fn unreadable(path: &Path, cause: impl ToString) -> Input {
        let errors = vec![InputName::of(path).problem(cause)];
        Input { units: Vec::new(), source: Vec::new(), errors }
    }

    pub(crate) fn modules(&self) -> impl Iterator<Item = &Module> + Clone {
        self.units.iter().map(|unit| &unit.module)
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The bytes of a file or of standard input.
pub(crate) fn contents(path: &Path) -> io::Result<Vec<u8>> {
    if !is_stdin(path) {
        return fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Decodes text that has a byte-order mark. All else stays as it is, as comments may hold any bytes.
fn in_utf8(mut bytes: Vec<u8>) -> Vec<u8> {
    match Encoding::for_bom(&bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => _ = bytes.drain(..mark),
        // UTF-32's mark starts as UTF-16's does. The reader names it.
        Some((encoding, mark)) if !bytes[mark..].starts_with(&[0, 0]) => {
            return encoding.decode(&bytes).0.into_owned().into_bytes();
        }
        _ => {}
    }
    bytes
}
