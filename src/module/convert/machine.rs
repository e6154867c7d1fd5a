//! What a module says of the machine: its triple, its data layout and its processors.

use std::ops::Range;

use memchr::memmem;

use super::converter::Converter;
use crate::Error;
use crate::attr::escape::Excerpt;
use crate::releases::{Change, Words};
use crate::text::lexer::{Class, Lexer, Token, decimal};
use crate::triple::{Arch, Triple};
use crate::types::{DataLayout, TypeId};

pub(super) struct Machine<'s> {
    pub(super) triple: Triple,
    /// Whether the data layout aligns `i128` to 16 bytes.
    aligns_wide_integers: bool,
    /// The values of `"target-cpu"`.
    processors: Vec<Token<'s>>,
    /// The values of `"target-features"`.
    features: Vec<Token<'s>>,
}

impl Default for Machine<'_> {
    fn default() -> Self {
        let (processors, features) = Default::default();
        Machine { triple: Triple::parse(""), aligns_wide_integers: false, processors, features }
    }
}

/// What the vocabulary calls a part of a data layout.
fn layout_word(part: &[u8]) -> &[u8] {
    let letters = &part[..part.iter().take_while(|byte| byte.is_ascii_alphabetic()).count()];
    match letters {
        b"m" => part,
        b"p" if part.contains(&b'(') => b"p with a name",
        b"p" if part.split(|&byte| byte == b':').count() > 4 => b"p with an index",
        _ => letters,
    }
}

impl<'s> Converter<'s> {
    /// Reads what follows `target`.
    pub(super) fn target_property(&mut self) -> Result<(), Error> {
        let is_triple = self.lexer().name_in(&[("triple", true), ("datalayout", false)])?;
        self.lexer().expect(b'=')?;
        let token = self.lexer().string()?;
        let value = token.contents();
        if is_triple {
            self.machine.triple = Triple::parse(&String::from_utf8_lossy(&value));
            return Ok(());
        }
        for part in value.split(|&byte| byte == b'-').filter(|part| !part.is_empty()) {
            let what = format!("`{}` in a data layout", Excerpt(part));
            self.require_among(Words::of("layout").releases(layout_word(part)), what, token)?;
            self.machine.aligns_wide_integers |= part.starts_with(b"i128:128");
        }
        self.grammar.types.data_layout = DataLayout::parse(&value);
        Ok(())
    }

    /// Reads a type whose layout matters.
    ///
    /// A code generator puts its own data layout in place of the module's. If that aligns `i128`
    /// less, the fields of a struct that holds one would move.
    pub(super) fn type_in_memory(&mut self) -> Result<TypeId, Error> {
        let start = self.token().start;
        let ty = self.ty()?;
        let change = match self.machine.triple.arch {
            Arch::X86 | Arch::X86_64 => Change::WIDE_INTEGERS_ALIGNED_ON_X86,
            Arch::PowerPc64 | Arch::Mips64 | Arch::Sparc | Arch::Sparc64 => {
                Change::WIDE_INTEGERS_ALIGNED_ELSEWHERE
            }
            Arch::Wasm32 | Arch::Wasm64 => Change::WIDE_INTEGERS_ALIGNED_ELSEWHERE,
            _ => return Ok(ty),
        };
        if self.machine.aligns_wide_integers
            && !self.target.has(change)
            && let Some(field) = self.wide_field(self.span_from(start))
        {
            let what = format!("this target's alignment of {field} in a struct");
            self.require(change, what, field)?;
        }
        Ok(ty)
    }

    /// The first integer of over 64 bits in the type at `span`, if that is padded.
    fn wide_field(&self, span: Range<usize>) -> Option<Token<'s>> {
        let mut lexer = Lexer::new(self.text(0..span.end));
        lexer.resume_at(span.start);
        let (mut is_padded, mut before) = (false, Class::End);
        while lexer.token.class != Class::End {
            let token = lexer.advance();
            is_padded |= token.class == Class::Punct(b'{') && before != Class::Punct(b'<');
            if is_padded && token.word().strip_prefix(b"i").and_then(decimal) > Some(64) {
                return Some(token);
            }
            before = token.class;
        }
        None
    }

    /// Takes note of a string attribute, to be judged when the triple is certain.
    pub(super) fn note_string(&mut self, key: Token<'s>, value: Token<'s>) {
        match key.text {
            b"\"target-cpu\"" => self.machine.processors.push(value),
            b"\"target-features\"" => self.machine.features.push(value),
            _ => {}
        }
    }

    /// Other targets pass over a processor that they do not know. x86 falls back to one of 32 bits.
    pub(super) fn fit_processors(&mut self) -> Result<(), Error> {
        if !matches!(self.machine.triple.arch, Arch::X86 | Arch::X86_64) {
            return Ok(());
        }
        for &token in &self.machine.processors {
            let name = token.contents();
            if !name.is_empty() {
                let what = format!("the processor {token}");
                self.require_among(Words::of("processor").releases(&name), what, token)?;
            }
        }
        // Most processors have no registers of 512 bits there unless this feature is listed.
        if self.target.has(Change::EVEX512_IMPLIED) && !self.target.has(Change::EVEX512_UNUSED) {
            for token in &self.machine.features {
                let has = |word: &str| memmem::find(token.text, word.as_bytes()).is_some();
                if has("+avx512") && !has("evex512") && !has("-avx512f") && !has("+avx10") {
                    self.output.insert(token.span().end - 1, ",+evex512");
                }
            }
        }
        Ok(())
    }
}
