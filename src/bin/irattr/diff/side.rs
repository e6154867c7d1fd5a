//! The functions and variables of one file, by name.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use irattr::module::{Function, Global, Linkage};

use crate::filter::{NamePattern, picks};
use crate::input::{Input, Unit};
use crate::names::Naming;

#[derive(Clone, Copy)]
pub(super) enum Subject<'m> {
    Function(&'m Function),
    Variable(&'m Global),
}

/// A function or variable, with the module that holds it.
#[derive(Clone, Copy)]
pub(super) struct Item<'m> {
    pub(super) subject: Subject<'m>,
    pub(super) unit: &'m Unit,
}

impl<'m> Item<'m> {
    pub(super) fn printed_name(&self) -> &'m str {
        match self.subject {
            Subject::Function(function) => function.name(),
            Subject::Variable(variable) => variable.name(),
        }
    }

    fn symbol(&self) -> Cow<'m, [u8]> {
        match self.subject {
            Subject::Function(function) => function.symbol(),
            Subject::Variable(variable) => variable.symbol(),
        }
    }

    /// Whether it is its module's alone, as what C calls `static` is.
    pub(super) fn is_local(&self) -> bool {
        match self.subject {
            Subject::Function(function) => function.linkage().is_local(),
            Subject::Variable(variable) => variable.linkage().is_local(),
        }
    }

    pub(super) fn member(&self) -> Option<&'m str> {
        self.unit.name.member.as_deref()
    }

    pub(super) fn definition(&self) -> Option<&'m Function> {
        match self.subject {
            Subject::Function(function) if function.is_definition() => Some(function),
            _ => None,
        }
    }

    /// Most variables have no attributes. Those come and go without being a change.
    pub(super) fn is_plain_variable(&self) -> bool {
        matches!(self.subject, Subject::Variable(variable) if variable.attrs().is_empty())
    }
}

#[derive(Default)]
pub(super) struct Side<'m> {
    /// Every name once, in the order of the file, functions first.
    pub(super) order: Vec<Cow<'m, str>>,
    items: HashMap<Cow<'m, str>, Vec<Item<'m>>>,
    pub(super) members: HashSet<Option<&'m str>>,
}

impl<'m> Side<'m> {
    pub(super) fn of(input: &'m Input, patterns: &[NamePattern], naming: Naming) -> Side<'m> {
        let functions = input.units.iter().flat_map(|unit| {
            let functions = unit.module.functions().iter();
            functions.map(move |function| Item { subject: Subject::Function(function), unit })
        });
        let variables = input.units.iter().flat_map(|unit| {
            let variables = unit.module.globals().iter();
            variables.map(move |variable| Item { subject: Subject::Variable(variable), unit })
        });

        let mut side = Side::default();
        side.members.extend(input.units.iter().map(|unit| unit.name.member.as_deref()));
        for item in without_echoes(functions.chain(variables).collect()) {
            let (printed, symbol) = (item.printed_name(), item.symbol());
            if picks(patterns, printed, &symbol)
                || patterns.iter().any(|pattern| naming.matches(pattern, &symbol))
            {
                side.insert(naming.name(printed, &symbol), item);
            }
        }
        side
    }

    fn insert(&mut self, name: Cow<'m, str>, item: Item<'m>) {
        match self.items.entry(name) {
            Entry::Occupied(entry) => entry.into_mut().push(item),
            Entry::Vacant(entry) => {
                self.order.push(entry.key().clone());
                entry.insert(vec![item]);
            }
        }
    }

    /// There are several if members have one each, or if only a hash tells them apart.
    pub(super) fn named(&self, name: &str) -> &[Item<'m>] {
        self.items.get(name).map_or(&[], Vec::as_slice)
    }
}

/// In an archive, many modules declare what one defines, and many may hold a copy of an inline
/// function. Keeps, for each name that is not local, the items that know best: its strong
/// definitions, or else one copy, or else one declaration. The first member by name stands for the
/// others, so that the order of members does not matter.
fn without_echoes(items: Vec<Item<'_>>) -> Vec<Item<'_>> {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Authority {
        Definition,
        Copy,
        Declaration,
    }
    let authority = |item: &Item<'_>| match item.subject {
        Subject::Function(function) if !function.is_definition() => Authority::Declaration,
        Subject::Function(function) if function.linkage() == Linkage::External => {
            Authority::Definition
        }
        _ if item.is_plain_variable() => Authority::Declaration,
        _ => Authority::Copy,
    };
    // For each name: where it first appears, and the rank of its best item that is not local.
    let mut names = HashMap::new();
    for (position, item) in items.iter().enumerate() {
        let (_, best) = names.entry(item.printed_name()).or_insert((position, None));
        let rank = (authority(item), item.member(), position);
        if !item.is_local() && best.is_none_or(|best| rank < best) {
            *best = Some(rank);
        }
    }
    let knows_best = |(position, item): &(usize, Item<'_>)| {
        item.is_local()
            || authority(item) == Authority::Definition
            || names[item.printed_name()].1.is_some_and(|(.., best)| best == *position)
    };
    let kept = items.iter().copied().enumerate().filter(knows_best);
    let mut kept = Vec::from_iter(kept.map(|(_, item)| item));
    kept.sort_by_cached_key(|item| names[item.printed_name()].0);
    kept
}
