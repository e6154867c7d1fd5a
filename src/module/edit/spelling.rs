//! Which attributes of a set must be written anew, and how.

use std::collections::BTreeMap;

use super::destination::Destination;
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
    /// With a release, the set as that will read it.
    pub(super) respelled: AttrBuilder,
}

/// What happens to the set at one place.
pub(super) struct Outcome<'a> {
    pub(super) place: Place,
    pub(super) old: &'a Attrs,
    pub(super) new: &'a Attrs,
    /// What the edit adds here, in the reader's own terms.
    pub(super) added: &'a Attrs,
}

impl Respelling {
    /// Returns what turns the text of the old set into that of the new.
    pub(super) fn new(
        outcome: &Outcome<'_>,
        destination: Destination,
    ) -> Result<Respelling, Error> {
        let Outcome { place, old, new, added } = *outcome;
        let mut respelling = Respelling::default();
        // What is written as it stands, and not converted from the writer's meaning.
        let own = if destination.respells {
            added.iter().filter(|attr| new.contains(attr)).collect()
        } else {
            new.difference(old)
        };
        if destination.respells {
            respelling.convert(outcome, destination.route)?;
            respelling.losses.retain(|loss| !own.contains(loss.original()));
            respelling.respelled.add_all(&own);
        } else {
            let gone = old.difference(new);
            respelling.inline.extend(gone.iter().map(|attr| (What::of(&attr), Words::new())));
            respelling.in_group = respelling.inline.clone();
        }
        for (printer, in_group) in printers(place) {
            let mut words: BTreeMap<What, Words> = BTreeMap::new();
            if destination.route.reader.is_some() {
                let printed = printer.print_for(destination.own_route(), place, &own)?;
                if let Some(loss) = printed.losses().iter().find(|it| it.replacement().is_none()) {
                    return Err(destination.cannot_express(loss.original()).within(place));
                }
                for (what, _, word) in split(printed.text(), place, in_group)? {
                    words.entry(what).or_default().push(word.to_owned());
                }
            } else {
                let print =
                    |attr: Attr| (What::of(&attr), vec![printer.print(AttrBuilder::from([attr]))]);
                words.extend(own.iter().map(print));
            }
            respelling.changes_mut(in_group).extend(words);
        }
        Ok(respelling)
    }

    /// Writes all of the new set for the reader of `route`.
    fn convert(&mut self, outcome: &Outcome<'_>, route: Route) -> Result<(), Error> {
        let Outcome { place, old, new, .. } = *outcome;
        for (printer, in_group) in printers(place) {
            let printed = printer.print_for(route, place, new)?;
            let (mut kept, mut read_back) = (Vec::new(), Vec::new());
            for (what, attr, word) in split(printed.text(), place, in_group)? {
                // Every release spells a string alike, so one that stays keeps its own escapes.
                if matches!(what, What::Key(_)) && attr.as_ref().is_some_and(|it| old.contains(it))
                {
                    kept.push(what);
                } else {
                    self.changes_mut(in_group).entry(what).or_default().push(word.to_owned());
                }
                read_back.extend(attr);
            }
            kept.sort();
            (self.kept, self.losses) = (Some(kept), printed.losses().to_vec());
            // A type may have been left out or respelled, and the signature describes the original.
            let with_type = |attr: Attr| {
                attr.kind()
                    .filter(|it| new.type_of(*it).is_some())
                    .and_then(|it| new.get(it))
                    .unwrap_or(attr)
            };
            self.respelled = read_back.into_iter().map(with_type).collect();
        }
        let same_types = old.types().filter(|(kind, ty)| new.type_of(*kind) == Some(ty));
        self.same_types = same_types.map(|(kind, _)| kind).collect();
        Ok(())
    }

    fn changes_mut(&mut self, in_group: bool) -> &mut BTreeMap<What, Words> {
        if in_group { &mut self.in_group } else { &mut self.inline }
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

/// Each printer that `place` needs, and whether it is that of groups, which hold no other place.
fn printers(place: Place) -> impl Iterator<Item = (Printer<'static>, bool)> {
    let of_groups = (place == Place::Function).then(|| (Printer::group(), true));
    [(Printer::new(), false)].into_iter().chain(of_groups)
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
