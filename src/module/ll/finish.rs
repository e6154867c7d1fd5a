//! What must wait for the end of the text: groups, callees, and signs of a file cut short.

use hashbrown::HashSet;
use memchr::memmem;

use super::names::never_defined;
use super::outline::Outline;
use super::state::{ListText, Tail, TextReader};
use crate::lines::count_breaks;
use crate::module::model::{Module, Skipped};
use crate::module::source::What;
use crate::text::lexer::{Class, Token};
use crate::text::scan::{end_of, find, may_start_prose, prose_end};
use crate::types::Shape;
use crate::{AttrBuilder, AttrList, AttrSet, Context, Error, ErrorKind, Kind, Place};

/// Every `#7`, or every `!7`, outside strings and comments.
fn numbered_names(text: &[u8], sigil: u8) -> impl Iterator<Item = (u64, Token<'_>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = find(text, at, |[byte, ..]| (byte == sigil) | may_start_prose(byte));
            if *text.get(start)? != sigil {
                at = prose_end(text, start)?;
                continue;
            }
            at = end_of(text, start + 1, |byte| byte.is_ascii_digit());
            let token = Token { class: Class::Name(sigil), text: &text[start..at], start };
            if let Some(number) = token.number() {
                return Some((number, token));
            }
        }
    })
}

impl TextReader<'_, '_> {
    pub(super) fn finish(mut self) -> Result<(Module, Outline), Error> {
        self.check_metadata()?;
        self.check_groups()?;
        std::mem::take(&mut self.names).check_calls(&mut self.draft)?;
        let lists = self.finish_lists()?;
        self.number_skipped_lines();
        self.mark_groups_with_memory();
        let (text, header) = (self.grammar.lexer.source(), &mut self.draft.header);
        (header.flags, header.idents) = (self.metadata.flags(text), self.metadata.idents(text));
        for shape in self.grammar.types.shapes() {
            if let Shape::Pointer { pointee, .. } = shape {
                header.spellings.note_pointer(pointee.is_some());
            }
        }
        let TextReader { draft, mut grammar, mut outline, options, .. } = self;
        let module = draft.finish(&lists, &mut grammar.types, options.signatures);
        outline.types = grammar.types;
        Ok((module.map_err(|error| error.at(0..0))?, outline))
    }

    /// Metadata comes last, so a use of a node past the last one shows that the end is lost.
    fn check_metadata(&self) -> Result<(), Error> {
        let (text, nodes) = (self.grammar.lexer.source(), &self.metadata.nodes);
        let (count, highest) = (nodes.len() as u64, nodes.iter().map(|(number, _)| *number).max());
        // LLVM numbers nodes without gaps, and uses each before it defines it. So if it lost any,
        // the text mentions the very next, and one search for that saves looking at every use.
        if self.is_printed_by_llvm
            && count > 0
            && highest == Some(count - 1)
            && memmem::find(text, format!("!{count}").as_bytes()).is_none()
        {
            return Ok(());
        }
        match numbered_names(text, b'!').find(|(number, _)| Some(*number) > highest) {
            Some((_, name)) => Err(never_defined(name).at(name.span())),
            None => Ok(()),
        }
    }

    /// LLVM ignores an undefined group, and text that is written or trimmed by hand relies on that.
    /// But LLVM never prints one, so a module that it printed may have lost its end. An edit would
    /// hide that.
    fn check_groups(&mut self) -> Result<(), Error> {
        let used = self.tails.values().iter().flat_map(|tail| &tail.groups);
        let undefined = &mut self.outline.undefined_groups;
        undefined.extend(used.filter(|number| !self.groups.contains_key(*number)));
        if undefined.is_empty() {
            return Ok(());
        }
        // The positions of uses are not kept, as there may be millions.
        let uses = numbered_names(self.grammar.lexer.source(), b'#');
        let mut unreported = undefined.clone();
        for (_, name) in uses.filter(|(number, _)| unreported.remove(number)) {
            if self.is_printed_by_llvm && self.options.for_editing {
                return Err(never_defined(format_args!("group {name}")).at(name.span()));
            }
            let (kind, message) = (ErrorKind::Damaged, format!("undefined group {name}"));
            self.skipped.push((name.start, Skipped { kind, message, line: None }));
        }
        Ok(())
    }

    /// Returns the list of each form, and gives functions their alignment and variables their list.
    fn finish_lists(&mut self) -> Result<Vec<AttrList>, Error> {
        let ctx = self.ctx;
        let mut tails = Vec::new();
        for (tail, span) in std::mem::take(&mut self.tails).values().iter().zip(&self.tail_spans) {
            let (attrs, cost) = self.merge(tail);
            self.grammar.types.spend(cost).map_err(|error| error.at(span.clone()))?;
            tails.push(MergedTail { attrs, sets: [None, None] });
        }
        let mut list_of = |text: &ListText| {
            let own = text.tail.map(|tail| tails[tail].set(ctx, text.is_header));
            let own = own.map(|set| (Place::Function, set));
            AttrList::from_sets(
                ctx,
                own.into_iter().chain(text.sets.iter().map(|(place, set)| (*place, set))),
            )
        };
        for (global, &tail) in self.draft.globals.iter_mut().zip(&self.variable_tails) {
            global.list = list_of(&ListText { tail, ..ListText::default() });
        }
        let lists: Vec<_> = self.lists.values().iter().map(list_of).collect();
        for function in &mut self.draft.functions {
            let tail = self.lists[self.draft.forms[function.own.form].list as usize].tail;
            function.alignment = tail.and_then(|tail| tails[tail].attrs.alignment());
        }
        Ok(self.draft.forms.values().iter().map(|form| lists[form.list as usize].clone()).collect())
    }

    /// Applies a tail's groups to its inline attributes, and says how many bytes that copied: one
    /// large group can be merged with something new on every line, so each merge is paid for.
    fn merge(&self, tail: &Tail) -> (AttrBuilder, usize) {
        let mut attrs = tail.inline.clone();
        if tail.groups.is_empty() {
            return (attrs, 0);
        }
        // A later group wins, so of one that is used twice only the last use counts.
        let mut seen = HashSet::new();
        let last_uses =
            Vec::from_iter(tail.groups.iter().rev().filter(|number| seen.insert(*number)));
        let from_groups = last_uses.iter().rev().filter_map(|n| self.groups.get(*n)).flatten();
        // Strings count as written, since a repeated key is copied too.
        let strings =
            from_groups.clone().flat_map(|attr| attr.key().into_iter().chain(attr.value()));
        let copied = from_groups.clone().count() + strings.map(<[u8]>::len).sum::<usize>();
        attrs.extend(from_groups);
        let cost = copied + attrs.content_bytes();
        (attrs, cost)
    }

    fn mark_groups_with_memory(&mut self) {
        let sources = self.draft.sources.finished_values().iter_mut();
        for written in sources.flat_map(|source| &mut source.written) {
            if let What::Group(number) = written.what {
                written.is_bare = !self.groups_with_memory.contains(&number);
            }
        }
    }

    fn number_skipped_lines(&mut self) {
        self.skipped.sort_by_key(|(offset, _)| *offset);
        let (mut counted, mut line) = (0, 1);
        for (offset, skipped) in self.skipped.drain(..) {
            line += count_breaks(self.grammar.lexer.source(), counted..offset);
            counted = offset;
            self.draft.skipped.push(Skipped { line: Some(line), ..skipped });
        }
    }
}

struct MergedTail {
    attrs: AttrBuilder,
    /// As it is, and without `align` for a header. Each is interned when it is first needed.
    sets: [Option<AttrSet>; 2],
}

impl MergedTail {
    fn set(&mut self, ctx: &Context, is_header: bool) -> &AttrSet {
        self.sets[usize::from(is_header)].get_or_insert_with(|| {
            if is_header && self.attrs.has(Kind::ALIGN) {
                ctx.intern(self.attrs.clone().remove(Kind::ALIGN))
            } else {
                ctx.intern(&self.attrs)
            }
        })
    }
}
