//! Which attributes of a set must be written anew, and how.

use std::collections::BTreeMap;

use crate::module::source::What;
use crate::rules::Loss;
use crate::text::Printer;
use crate::text::grammar::{Dialect, Grammar, Read, Run};
use crate::text::lexer::Class;
use crate::{Attr, AttrBuilder, Attrs, Error, Kind, Place, Route};

/// The words for one kind or key. An old release may need two, as in `argmemonly readonly`.
pub(super) type Words = Vec<String>;

/// What the text of one place must become.
#[derive(Default)]
pub(super) struct Respelling {
    /// Each kind or key whose text may change. One that has no words goes.
    inline: BTreeMap<What, Words>,
    /// The same in a group, where a few are spelled differently.
    in_group: BTreeMap<What, Words>,
    /// With a release, these are the only others that may stay.
    kept: Option<Vec<What>>,
    /// The type attributes that have their old value.
    same_types: Vec<Kind>,
    pub(super) losses: Vec<Loss>,
}

impl Respelling {
    /// Returns what turns the text of `old` into that of `new`, for `target` if there is one.
    pub(super) fn new(
        place: Place,
        old: &Attrs,
        new: &Attrs,
        target: Option<Route>,
    ) -> Result<Respelling, Error> {
        let mut respelling = Respelling::default();
        let spellings = [
            (Printer::new(), &mut respelling.inline),
            (Printer::group(), &mut respelling.in_group),
        ];
        let Some(route) = target else {
            for (printer, changes) in spellings {
                changes
                    .extend(old.difference(new).iter().map(|attr| (What::of(&attr), Words::new())));
                for attr in new.difference(old).iter() {
                    changes.insert(What::of(&attr), vec![printer.print(AttrBuilder::from([attr]))]);
                }
            }
            return Ok(respelling);
        };
        // Only a function's attributes can be in a group.
        let count = if place == Place::Function { 2 } else { 1 };
        for ((printer, changes), in_group) in spellings.into_iter().zip([false, true]).take(count) {
            let printed = printer.print_for(route, place, new)?;
            let mut kept = Vec::new();
            for (what, attr, word) in split(printed.text(), place, in_group)? {
                // Every release spells a string alike, so one that stays keeps its own escapes.
                if matches!(what, What::Key(_)) && attr.is_some_and(|attr| old.contains(&attr)) {
                    kept.push(what);
                } else {
                    changes.entry(what).or_default().push(word.to_owned());
                }
            }
            kept.sort();
            (respelling.kept, respelling.losses) = (Some(kept), printed.losses().to_vec());
        }
        let same_types = old.types().filter(|(kind, ty)| new.type_of(*kind) == Some(ty));
        respelling.same_types = same_types.map(|(kind, _)| kind).collect();
        Ok(respelling)
    }

    fn changes(&self, in_group: bool) -> &BTreeMap<What, Words> {
        if in_group { &self.in_group } else { &self.inline }
    }

    /// Returns the words to write in place of `what`, which takes `length` bytes, or `None` if it
    /// stays as it is.
    pub(super) fn replacement(
        &self,
        what: &What,
        length: usize,
        in_group: bool,
    ) -> Option<&[String]> {
        match (self.changes(in_group).get(what), what) {
            (_, What::Start | What::Group(_)) => None,
            // Types are not converted, so one that is written must go on matching its parameter.
            (Some(words), What::Kind(kind))
                if self.same_types.contains(kind)
                    && length > kind.name().len()
                    && words.iter().all(|word| word.ends_with(')')) =>
            {
                None
            }
            (Some(words), _) => Some(words),
            (None, _) => self.kept.as_ref()?.binary_search(what).is_err().then_some(&[]),
        }
    }

    /// Returns each kind or key that must be written, with its words, in LLVM's order.
    pub(super) fn wanted(&self, in_group: bool) -> impl Iterator<Item = (&What, &Words)> {
        self.changes(in_group).iter().filter(|(_, words)| !words.is_empty())
    }
}

/// What one printed attribute counts as, what it reads back as, and its text.
type PrintedAttr<'t> = (What, Option<Attr>, &'t str);

/// Splits printed attributes into single ones.
fn split(text: &str, place: Place, in_group: bool) -> Result<Vec<PrintedAttr<'_>>, Error> {
    let mut grammar = Grammar::new(text.as_bytes(), Dialect::Module);
    let mut words = Vec::new();
    while grammar.lexer.token.class != Class::End {
        let first = grammar.lexer.token;
        let mut run = if in_group { Run::group() } else { Run::new(Some(place)) };
        let what = match grammar.attribute(&mut run)? {
            Some(Read::Kind(kind)) => What::Kind(kind),
            Some(Read::String) => What::Key(first.contents().into()),
            None => return Err(grammar.not_an_attribute("the end")),
        };
        words.push((what, run.finish().iter().next(), &text[first.start..grammar.lexer.used]));
    }
    Ok(words)
}
