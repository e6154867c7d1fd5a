//! The trace that `llvm.cpp` writes.
//!
//! | Line | Meaning |
//! |---|---|
//! | `question NAME` | the calls that follow ask this |
//! | `list` | the next list, counted from 0, which starts empty |
//! | `set INDEX TEXT` | its set at LLVM's index |
//! | `kind NAME`, `key TEXT`, `attr TEXT` | the next operand, counted from 0 |
//! | `LIST INDEX OPERAND` | a call |

use std::collections::HashMap;

use irattr::{Attr, AttrList, Context, Kind, Place};

/// What a call names. Each question reads the field that it needs.
#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub(crate) kind: Kind,
    /// Into [`Recording::keys`] or [`Recording::attrs`].
    pub(crate) index: u32,
}

pub(crate) struct Call {
    pub(crate) list: AttrList,
    pub(crate) place: Place,
    pub(crate) operand: Operand,
}

pub(crate) struct Recording<'t> {
    pub(crate) ctx: Context,
    pub(crate) keys: Vec<&'t str>,
    pub(crate) attrs: Vec<Attr>,
    /// By question, in the order in which they were made.
    pub(crate) calls: HashMap<&'t str, Vec<Call>>,
}

impl<'t> Recording<'t> {
    pub(crate) fn read(text: &'t str) -> Recording<'t> {
        let (ctx, mut calls) = (Context::new(), HashMap::new());
        let (mut keys, mut attrs) = (Vec::new(), Vec::new());
        let (mut lists, mut operands) = (Vec::<AttrList>::new(), Vec::new());
        let mut of_question = &mut Vec::new();
        let unused = Operand { kind: Kind::COLD, index: 0 };
        for line in text.lines() {
            let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
            let place_and_rest = || {
                let (index, rest) = rest.split_once(' ').unwrap();
                (Place::from_llvm_index(index.parse().unwrap()), rest)
            };
            match tag {
                "question" => of_question = calls.entry(rest).or_default(),
                "list" => lists.push(AttrList::new()),
                "set" => {
                    let (place, text) = place_and_rest();
                    lists.last_mut().unwrap().set(&ctx, place, ctx.parse(place, text).unwrap());
                }
                "kind" => operands.push(Operand { kind: rest.parse().unwrap(), ..unused }),
                "key" => {
                    operands.push(Operand { index: keys.len() as u32, ..unused });
                    keys.push(rest);
                }
                "attr" => {
                    operands.push(Operand { index: attrs.len() as u32, ..unused });
                    attrs.push(rest.parse().unwrap());
                }
                list => {
                    let (place, operand) = place_and_rest();
                    let list = lists[list.parse::<usize>().unwrap()].clone();
                    let operand = operands[operand.parse::<usize>().unwrap()];
                    of_question.push(Call { list, place, operand });
                }
            }
        }
        Recording { ctx, keys, attrs, calls }
    }
}
