//! One file, read into modules.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use irattr::Context;
use irattr::module::{Module, Reader};

use crate::container::{Part, for_each_part};
use crate::output::{InputName, Output, Position, Problem};
use crate::unseen::Unseen;

/// What could be read of one file.
#[derive(Default)]
pub(crate) struct Input {
    pub(crate) units: Vec<Unit>,
    /// The file's contents in UTF-8, for showing the line of a fault.
    pub(crate) source: Vec<u8>,
    /// Why the file, or some members of it, could not be read.
    pub(crate) errors: Vec<Problem>,
    /// Why an object or archive has no IR at all, which is an error too unless a gate excuses it.
    pub(crate) lack_of_ir: Option<Problem>,
    pub(crate) unseen: Vec<Unseen>,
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
        let mut input = Input::default();
        // Where the modules of the current member start.
        let mut first_unit = 0;
        for_each_part(&source, (!is_stdin(path)).then_some(path), |member, part| {
            let name = InputName { member: member.map(str::to_owned), ..file.clone() };
            match part {
                Part::Ir(bytes) => match reader.read(&ctx, bytes) {
                    Ok(modules) => input.units.extend(
                        modules.into_iter().map(|module| Unit { name: name.clone(), module }),
                    ),
                    Err(error) => input.errors.push(name.error(&error)),
                },
                Part::EndOfIr { symbols } => {
                    let modules = input.units[first_unit..].iter().map(|unit| &unit.module);
                    if modules.len() > 0 {
                        input.unseen.extend(Unseen::beside(&name, modules, &symbols));
                    }
                    first_unit = input.units.len();
                }
                Part::Opaque(cause) => input.unseen.push(Unseen { name, symbol: None, cause }),
                Part::Damage(message) => input.errors.push(name.problem(message)),
                Part::NoIr(message) => input.lack_of_ir = Some(name.problem(message)),
            }
        });
        Input { source, ..input }
    }

    pub(crate) fn unreadable(path: &Path, cause: impl ToString) -> Input {
        Input { errors: vec![InputName::of(path).problem(cause)], ..Input::default() }
    }

    /// Says what could not be read, and what the reader left out.
    pub(crate) fn report(&mut self, output: &mut Output) {
        self.errors.drain(..).chain(self.lack_of_ir.take()).for_each(|error| output.fail(error));
        for unit in &self.units {
            output.skip(&unit.name, unit.module.skipped());
        }
    }

    /// Also names the members without IR, for a command whose silence would speak for them.
    pub(crate) fn report_with_members(&mut self, output: &mut Output) {
        self.report(output);
        let members = self.unseen.drain(..).filter(|it| it.symbol.is_none());
        for Unseen { name, cause, .. } in members.filter(|_| !self.units.is_empty()) {
            let position = Position { name, line: None, column: None };
            output.skip_one(Problem { position, message: format!("this member, which {cause}") });
        }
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
