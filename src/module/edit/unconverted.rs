//! The rest of the IR, which an edit leaves as it is even where a release would refuse it.

use std::fmt;

use memchr::memchr_iter;

use crate::Release;
use crate::releases::Change;
use crate::text::lexer::{Class, Lexer, Token};
use crate::text::words;

/// A construct that is not an attribute, and that the release of an [`Edit`](super::Edit) lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    message: String,
    line: usize,
    count: usize,
}

impl Warning {
    /// Returns what it is, and which release has it. The wording may change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns the line of its first use in the old text, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Returns how often the text has it.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uses = if self.count == 1 { "use" } else { "uses" };
        write!(f, "line {}: {} ({} {uses})", self.line, self.message, self.count)
    }
}

/// Returns one warning for each construct, in order of first use.
pub(super) fn warnings(text: &[u8], release: Release) -> Vec<Warning> {
    let mut found: Vec<(&str, Warning)> = Vec::new();
    let mut scan = Scan { lexer: Lexer::new(text), operator: b"", float_type: b"" };
    while scan.lexer.token.class != Class::End {
        let token = scan.lexer.advance();
        let lacking = scan.construct(token).filter(|(_, change)| !release.has(*change));
        let Some((name, change)) = lacking else { continue };
        if let Some((_, warning)) = found.iter_mut().find(|(known, _)| *known == name) {
            warning.count += 1;
            continue;
        }
        let first = change.release();
        let message = format!("{release} lacks {name}, which is not converted: it needs {first}");
        let line = memchr_iter(b'\n', &text[..token.start]).count() + 1;
        found.push((name, Warning { message, line, count: 1 }));
    }
    found.into_iter().map(|(_, warning)| warning).collect()
}

struct Scan<'s> {
    /// It is at the token after the one that is asked about.
    lexer: Lexer<'s>,
    /// The word that the flags being passed belong to.
    operator: &'s [u8],
    /// The floating-point type last passed, which is that of a literal.
    float_type: &'s [u8],
}

impl<'s> Scan<'s> {
    /// Returns the construct that `token` shows, and the change that brought it.
    fn construct(&mut self, token: Token<'s>) -> Option<(&'static str, Change)> {
        match token.class {
            Class::Word if is_flag(token.text) => self.flag(token.text),
            Class::Word => self.word(token.text),
            Class::Float if self.is_new_literal(token.text) => {
                Some(("this form of a floating-point constant", Change::FLOAT_LITERALS))
            }
            Class::Name(b'#') if token.text.starts_with(b"#dbg_") => {
                Some(("the debug record `#dbg_...`", Change::DEBUG_RECORDS))
            }
            Class::Name(b'@') if token.text.starts_with(b"@llvm.lifetime.") => {
                let mut ahead = self.lexer.clone();
                (ahead.eat(b'(') && ahead.eat_word("ptr"))
                    .then_some(("`llvm.lifetime` with one argument", Change::UNSIZED_LIFETIMES))
            }
            Class::Label if token.text == b"atomGroup" => {
                Some(("`atomGroup` in debug information", Change::KEY_INSTRUCTIONS))
            }
            _ => None,
        }
    }

    fn word(&mut self, word: &'s [u8]) -> Option<(&'static str, Change)> {
        let before = std::mem::replace(&mut self.operator, word);
        Some(match word {
            b"ptr" => ("the type `ptr`", Change::OPAQUE_POINTERS),
            [b'b', b'0'..=b'9', ..] => ("a byte type such as `b8`", Change::BYTE_TYPES),
            b"dso_local" => ("`dso_local`", Change::DSO_LOCAL),
            b"fneg" => ("`fneg`", Change::FLOAT_NEGATION),
            b"callbr" => ("`callbr`", Change::CALL_BRANCH),
            b"freeze" => ("`freeze`", Change::FREEZE),
            b"poison" => ("`poison`", Change::POISON),
            b"disjoint" => ("`or disjoint`", Change::NON_NEGATIVE_AND_DISJOINT),
            b"splat" => ("`splat`", Change::SPLAT_CONSTANTS),
            b"inrange" if self.lexer.at(b'(') => ("`inrange` with bounds", Change::IN_RANGE_BOUNDS),
            b"samesign" => ("`icmp samesign`", Change::SAME_SIGN),
            b"ptrtoaddr" => ("`ptrtoaddr`", Change::POINTER_TO_ADDRESS),
            b"prefalign" => ("`prefalign`", Change::PREFERRED_ALIGNMENT),
            b"asm" if before == b"module" && self.lexer.at(b'(') => {
                ("`module asm` with properties", Change::ASSEMBLY_PROPERTIES)
            }
            b"half" | b"bfloat" | b"float" | b"double" | b"x86_fp80" | b"fp128" | b"ppc_fp128" => {
                self.float_type = word;
                return None;
            }
            _ => return None,
        })
    }

    fn flag(&mut self, flag: &[u8]) -> Option<(&'static str, Change)> {
        let newer = Change::FLAGS_ON_ADDRESSES_AND_CASTS;
        let construct = match (self.operator, flag) {
            (b"getelementptr", b"nuw" | b"nusw") => ("`getelementptr nuw` or `nusw`", newer),
            (b"trunc", _) => ("`trunc nuw` or `nsw`", newer),
            (b"uitofp", b"nneg") => ("`uitofp nneg`", newer),
            (b"zext", _) => ("`zext nneg`", Change::NON_NEGATIVE_AND_DISJOINT),
            (b"fptrunc" | b"fpext", _) => {
                ("a fast-math flag on `fptrunc` or `fpext`", Change::FAST_FLOAT_CASTS)
            }
            (b"uitofp" | b"sitofp", _) => {
                ("a fast-math flag on `uitofp` or `sitofp`", Change::FAST_INTEGER_CASTS)
            }
            _ => return None,
        };
        // An instruction counts once, however many flags it has.
        self.operator = b"";
        Some(construct)
    }

    /// Older releases read a decimal as a `double`, and refuse it if its type cannot hold that.
    fn is_new_literal(&self, literal: &[u8]) -> bool {
        let text = str::from_utf8(literal).unwrap_or_default();
        if text.contains("0x") {
            return !text.starts_with("0x") || text.contains('.');
        }
        let value = text.parse::<f64>().ok().filter(|value| value.is_finite());
        let Some(value) = value else { return true };
        let fraction_bits = match self.float_type {
            b"bfloat" => 7,
            b"half" => 10,
            b"float" => f32::MANTISSA_DIGITS - 1,
            b"double" => return false,
            _ => return true,
        };
        value.to_bits().trailing_zeros() < f64::MANTISSA_DIGITS - 1 - fraction_bits
    }
}

fn is_flag(word: &[u8]) -> bool {
    matches!(word, b"inbounds" | b"nuw" | b"nsw" | b"nusw" | b"nneg") || words::is_fast_math(word)
}
