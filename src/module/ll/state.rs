//! What the reader of text has gathered so far.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::named::Metadata;
use super::names::Names;
use super::outline::Outline;
use super::phrases::Phrases;
use crate::module::draft::Draft;
use crate::module::interner::Interner;
use crate::module::model::{Header, Skipped};
use crate::module::options::Options;
use crate::module::source::{Source, What, Written};
use crate::text::grammar::{Dialect, Grammar};
use crate::types::{Budget, TypeId};
use crate::{Attr, AttrBuilder, AttrSet, Context, Place};

pub(super) struct TextReader<'s, 'c> {
    pub(super) ctx: &'c Context,
    pub(super) options: Options,
    pub(super) grammar: Grammar<'s, 's>,
    pub(super) draft: Draft,
    pub(super) outline: Outline,
    pub(super) names: Names<'s>,
    pub(super) result_phrases: Phrases<'s>,
    pub(super) param_phrases: Phrases<'s>,
    pub(super) groups: HashMap<u64, Vec<Attr>>,
    /// The groups that have `memory(...)`, and not the words that it replaced.
    pub(super) groups_with_memory: HashSet<u64>,
    pub(super) tails: Interner<Tail>,
    /// For each of the tails, where it first uses a group.
    pub(super) tail_spans: Vec<Range<usize>>,
    pub(super) lists: Interner<ListText>,
    /// For each global variable, the number of its tail.
    pub(super) variable_tails: Vec<Option<usize>>,
    /// Each with its offset, from which its line is counted at the end.
    pub(super) skipped: Vec<(usize, Skipped)>,
    pub(super) has_read_an_entity: bool,
    pub(super) is_printed_by_llvm: bool,
    pub(super) metadata: Metadata<'s>,
    pub(super) site: CurrentSite,
}

/// Function attributes, which wait for groups that may be defined after them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Tail {
    pub(super) inline: AttrBuilder,
    pub(super) groups: Vec<u64>,
}

/// A list as it is written.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ListText {
    /// The result and the parameters.
    pub(super) sets: Vec<(Place, AttrSet)>,
    pub(super) tail: Option<usize>,
    /// In a header, `align` is the alignment of the code and not an attribute.
    pub(super) is_header: bool,
}

/// The header, call, variable or group that is being read. Its buffers are used again for the
/// next, so a call that is like an earlier one allocates nothing.
#[derive(Default)]
pub(super) struct CurrentSite {
    pub(super) start: usize,
    pub(super) list: ListText,
    pub(super) tail: Tail,
    pub(super) first_group: Option<Range<usize>>,
    pub(super) params: Vec<TypeId>,
    /// Empty unless positions are wanted.
    pub(super) source: Source,
}

impl<'s, 'c> TextReader<'s, 'c> {
    /// The text proper begins at `start`.
    pub(super) fn new(ctx: &'c Context, source: &'s [u8], start: usize, options: Options) -> Self {
        let mut grammar = Grammar::new(source, Dialect::Module);
        grammar.types.budget = Some(Budget::for_input(source.len()));
        grammar.lexer.resume_at(start);
        TextReader {
            ctx,
            options,
            grammar,
            draft: Draft::new(Header { writer: options.route.writer, ..Header::default() }),
            outline: Outline::default(),
            names: Names::new(source),
            result_phrases: Phrases::default(),
            param_phrases: Phrases::default(),
            groups: HashMap::new(),
            groups_with_memory: HashSet::new(),
            tails: Interner::default(),
            tail_spans: Vec::new(),
            lists: Interner::default(),
            variable_tails: Vec::new(),
            skipped: Vec::new(),
            has_read_an_entity: false,
            is_printed_by_llvm: source[start..].starts_with(b"; ModuleID"),
            metadata: Metadata::default(),
            site: CurrentSite::default(),
        }
    }

    /// Call it when the same text may come to mean another type.
    pub(super) fn forget_phrases(&mut self) {
        self.result_phrases.clear();
        self.param_phrases.clear();
    }

    pub(super) fn begin_site(&mut self, start: usize) {
        let site = &mut self.site;
        site.start = start;
        site.list.sets.clear();
        site.tail.inline.clear();
        site.tail.groups.clear();
        site.first_group = None;
        site.params.clear();
        site.source.written.clear();
    }

    /// Notes what stands from `start` to the end of the last token passed, if positions are wanted.
    pub(super) fn note_written(&mut self, place: Place, start: usize, what: impl FnOnce() -> What) {
        if self.options.signatures {
            let span = start - self.site.start..self.grammar.lexer.used - self.site.start;
            let is_bare = !self.grammar.lexer.since(start).ends_with(b")");
            self.site.source.written.push(Written { place, what: what(), span, is_bare });
        }
    }

    /// Notes that the attributes of `place` belong after the last token passed.
    pub(super) fn note_start(&mut self, place: Place) {
        if self.options.for_editing {
            self.note_written(place, self.grammar.lexer.used, || What::Start);
        }
    }

    /// Returns the number of the current site's tail, if it has one.
    pub(super) fn tail_number(&mut self) -> Option<usize> {
        let CurrentSite { tail, first_group, start, .. } = &self.site;
        if tail.groups.is_empty() && tail.inline.is_empty() {
            return None;
        }
        let number = self.tails.number(tail);
        if number == self.tail_spans.len() {
            self.tail_spans.push(first_group.clone().unwrap_or(*start..*start));
        }
        Some(number)
    }
}
