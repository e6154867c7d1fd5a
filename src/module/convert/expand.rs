//! Writing other instructions in place of a call.

use hashbrown::HashMap;

use super::converter::Converter;
use super::intrinsics::{Call, Plan};
use super::rewrites::{Condition, Expansion};
use crate::FloatKind;
use crate::text::lexer::decimal;
use crate::triple::{Arch, Env};
use crate::types::Shape;

impl<'s> Converter<'s> {
    /// Returns whether `expansion` applies to this call.
    pub(super) fn expand(&mut self, call: &Call<'s>, plan: &Plan, expansion: &Expansion) -> bool {
        call.opcode.text == b"call"
            && self.holds(expansion.condition, call)
            && self.write_expansion(call, plan, expansion).is_some()
    }

    fn holds(&self, condition: Condition, call: &Call<'s>) -> bool {
        let triple = self.machine.triple;
        match condition {
            Condition::Always => true,
            Condition::HasMathLibrary => match triple.arch {
                Arch::AmdGpu | Arch::Bpf | Arch::Dxil | Arch::Nvptx | Arch::Spir => false,
                // Its library has the functions for `double` only.
                Arch::X86 if triple.env == Env::Msvc => {
                    *self.grammar.types.shape(call.signature.result)
                        == Shape::Float(FloatKind::DOUBLE)
                }
                _ => true,
            },
            Condition::LaneCount { least } => {
                let last = call.signature.operands.last();
                let count = last.and_then(|last| decimal(self.text(last.value_span.clone())));
                let (Some(count), &Shape::Vector { lanes, .. }) =
                    (count, self.grammar.types.shape(call.signature.result))
                else {
                    return false;
                };
                (least..least + u64::from(lanes)).contains(&count)
            }
        }
    }

    fn write_expansion(
        &mut self,
        call: &Call<'s>,
        plan: &Plan,
        expansion: &Expansion,
    ) -> Option<()> {
        let Some((last, others)) = expansion.instructions.split_last() else {
            let what = format!("a call of `{}`", expansion.base);
            self.output.discard(call.span.clone(), what);
            return Some(());
        };
        let mut names = HashMap::new();
        let (location, mut text) = (self.output.current(call.location.clone()), Vec::new());
        for instruction in others {
            text.extend(self.fill(instruction, call, plan, &mut names)?);
            text.extend(location.iter().chain(self.output.line_break.as_bytes()).chain(b"  "));
        }
        text.extend(self.text(call.assignment.clone()));
        text.extend(self.fill(last, call, plan, &mut names)?.into_iter().chain(location));
        for declaration in expansion.declarations {
            let filled = String::from_utf8(self.fill(declaration, call, plan, &mut names)?).ok()?;
            let name = filled.split_once('@')?.1.split_once('(')?.0;
            self.globals.needed.insert(name.to_owned(), format!("declare {filled}"));
        }
        self.output.replace(call.span.clone(), text);
        Some(())
    }

    /// Puts the parts of `call` into `template`. `names` has the new values so far, by letter.
    fn fill(
        &mut self,
        template: &str,
        call: &Call<'s>,
        plan: &Plan,
        names: &mut HashMap<u8, String>,
    ) -> Option<Vec<u8>> {
        let (mut text, mut bytes) = (Vec::new(), template.bytes());
        while let Some(byte) = bytes.next() {
            match byte {
                b'$' => text.extend(self.part(bytes.next()?, call, plan)?),
                b'%' => {
                    let name = names.entry(bytes.next()?).or_insert_with(|| self.output.new_name());
                    text.extend(name.bytes());
                }
                _ => text.push(byte),
            }
        }
        Some(text)
    }

    fn part(&self, letter: u8, call: &Call<'s>, plan: &Plan) -> Option<Vec<u8>> {
        let signature = &call.signature;
        Some(match letter {
            b'T' => plan.prototype.params.first()?.clone().into(),
            b'R' => plan.prototype.result.clone().into(),
            b'C' => match *self.grammar.types.shape(signature.operands.first()?.ty) {
                Shape::Vector { lanes, scalable: true, .. } => {
                    format!("<vscale x {lanes} x i1>").into()
                }
                Shape::Vector { lanes, .. } => format!("<{lanes} x i1>").into(),
                _ => "i1".into(),
            },
            // Without a suffix, two types would share one declaration.
            b'S' => {
                let suffix = signature.name.contents()[plan.base..].to_vec();
                let is_plain = suffix.iter().all(|&it| it == b'.' || it.is_ascii_alphanumeric());
                (is_plain && !suffix.is_empty()).then_some(suffix)?
            }
            b'B' => self.output.current(call.bundles.clone()),
            b'L' => self.body.added_result.clone()?.into(),
            digit => {
                let operand = signature.operands.get(usize::from(digit.checked_sub(b'0')?))?;
                self.output.current(operand.value_span.clone())
            }
        })
    }
}
