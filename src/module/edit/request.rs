//! What the caller asks for.

use std::fmt;
use std::sync::Arc;

use super::destination::Destination;
use super::edited::Edited;
use super::encoding::Encoding;
use super::lists::ListEditor;
use super::loading::check_faults_are_gone;
use super::planner::Planner;
use super::scope::{Scope, check_named_params, define_added_types};
use super::sites::SiteEditor;
use super::steps::Step;
use super::variants::check_zeroing_variants;
use crate::module::ll;
use crate::module::model::Module;
use crate::module::options::Options;
use crate::module::reader::{Reader, is_bitcode};
use crate::module::symbols::Function;
use crate::releases::Spellings;
use crate::text::Parser;
use crate::text::grammar::{Dialect, Grammar, Read, Run};
use crate::{
    Attr, AttrBuilder, Attrs, Context, Error, ErrorKind, Kind, Place, Release, Route, Selector,
};

type Picker<'a> = Box<dyn Fn(&Function) -> bool + Send + Sync + 'a>;

/// A change to the attributes of a text module. Every byte that is not a changed attribute stays:
/// comments, spacing, line endings and the encoding.
///
/// Removals and additions apply in the order given, to every function unless some are
/// [picked](Self::functions). A group that an edited site shares with another is split, and one
/// that is left empty or unused goes. Global variables are only ever [respelled](Self::for_release).
///
/// What is added is spelled for the release that [wrote](crate::module::Module::writer) the module.
/// The direct calls of an edited function lose the promises that it loses, and follow its ABI.
/// One edit may be applied to many files, from any thread.
///
/// ```
/// use irattr::module::Edit;
/// use irattr::Kind;
///
/// let text = "\
/// declare void @f(ptr nonnull) #0 ; hot path
/// declare void @g(ptr nonnull) #0
/// attributes #0 = { noinline nounwind }
/// ";
/// let edit = Edit::new()
///     .functions("f", |function| function.name() == "@f")
///     .remove(None, Kind::NO_INLINE)
///     .remove(None, Kind::NON_NULL);
/// let expected = "\
/// declare void @f(ptr) #1 ; hot path
/// declare void @g(ptr nonnull) #0
/// attributes #0 = { noinline nounwind }
/// attributes #1 = { nounwind }
/// ";
/// assert_eq!(edit.apply(text.as_bytes())?.to_vec(), expected.as_bytes());
/// # Ok::<(), irattr::Error>(())
/// ```
#[derive(Default)]
pub struct Edit<'a> {
    reader: Reader,
    pickers: Vec<(String, Picker<'a>)>,
    calls: bool,
    steps: Vec<Step<'a>>,
    /// Those of the additions that came as text.
    spellings: Spellings,
    release: Option<Release>,
    is_attributes_only: bool,
}

impl<'a> Edit<'a> {
    /// Returns an edit that changes nothing.
    pub fn new() -> Edit<'a> {
        Edit::default()
    }

    /// Sets how the text is read. An unknown attribute that the reader skips stays in the text,
    /// unless that is respelled for a [release](Self::for_release).
    #[must_use]
    pub fn reader(self, reader: Reader) -> Edit<'a> {
        Edit { reader, ..self }
    }

    /// Edits only the functions that `picks` accepts, and those that earlier calls of this have
    /// picked. If it accepts none, the edit is refused with an error that quotes `label`.
    #[must_use]
    pub fn functions(
        mut self,
        label: impl Into<String>,
        picks: impl Fn(&Function) -> bool + Send + Sync + 'a,
    ) -> Edit<'a> {
        self.pickers.push((label.into(), Box::new(picks)));
        self
    }

    /// Sets whether the calls *of* the picked functions get the whole edit too, or every call if
    /// none is picked. A call through an alias counts.
    #[must_use]
    pub fn calls(self, calls: bool) -> Edit<'a> {
        Edit { calls, ..self }
    }

    /// Removes a kind, a key or a mask from `place`, or from every place. An `align` stays where it
    /// is no mere promise, as beside `byval`.
    #[must_use]
    pub fn remove(
        mut self,
        place: Option<Place>,
        what: impl Selector + Send + Sync + 'a,
    ) -> Edit<'a> {
        let remove = move |attrs: &mut AttrBuilder| _ = attrs.remove_selection(what.selection());
        self.steps.push(Step::Remove(place, Arc::new(remove)));
        self
    }

    /// Removes each attribute for which `unwanted` returns `true`, from `place` or from every place.
    #[must_use]
    pub fn remove_if(
        mut self,
        place: Option<Place>,
        unwanted: impl Fn(&Attr) -> bool + Send + Sync + 'a,
    ) -> Edit<'a> {
        let remove = move |attrs: &mut AttrBuilder| _ = attrs.retain(|attr| !unwanted(attr));
        self.steps.push(Step::Remove(place, Arc::new(remove)));
        self
    }

    /// Removes one of the words, such as `readonly` or `argmemonly`, that functions had before
    /// `memory`, and leaves the other. It does nothing to a module that is from after those words.
    ///
    /// # Errors
    /// Fails if `word` is no such word.
    pub fn remove_memory_word(mut self, word: &str) -> Result<Edit<'a>, Error> {
        let effects = Parser::new(Place::Function).parse(word)?.memory();
        let effects = effects.filter(|_| !word.contains([' ', '('])).ok_or_else(|| {
            Error::new(format!(
                "expected a word such as `readonly`, found `{}`",
                word.escape_debug()
            ))
        })?;
        self.steps.push(Step::RemoveMemoryWord(effects));
        Ok(self)
    }

    /// Adds `attrs` at `place`. A kind or key that is there gets the new value.
    #[must_use]
    pub fn add(mut self, place: Place, attrs: &Attrs) -> Edit<'a> {
        self.steps.push(Step::Add(place, Box::new(attrs.to_builder())));
        self
    }

    /// Adds attributes as a person typed them, where the spelling says something too. Words such as
    /// `argmemonly` narrow what a function may do with memory, and do not replace it. And a module
    /// that leaves its release open gets these spellings, if it can be of a release that has them.
    ///
    /// # Errors
    /// Fails if `text` is not attributes that may stand at `place`.
    pub fn add_words(mut self, place: Place, text: &str) -> Result<Edit<'a>, Error> {
        let mut attrs = Parser::new(place).parse(text)?;
        let (mut grammar, mut run) =
            (Grammar::new(text.as_bytes(), Dialect::Module), Run::new(Some(place)));
        let (mut first, mut has_memory_words) = (grammar.lexer.token, false);
        while let Some(read) = grammar.attribute(&mut run)? {
            if let Read::Kind(kind) = read {
                self.spellings.note_attribute(kind, grammar.lexer.since(first.start));
                has_memory_words |= kind == Kind::MEMORY && first.text != kind.name().as_bytes();
            }
            first = grammar.lexer.token;
        }
        if let Some(effects) = attrs.memory().filter(|_| has_memory_words) {
            attrs.remove(Kind::MEMORY);
            self.steps.push(Step::AddMemoryWords(effects));
        }
        Ok(self.add(place, &attrs))
    }

    /// Respells every attribute of the module for `release`, after the other changes, as
    /// [`Printer::print_for`](crate::text::Printer::print_for) does.
    ///
    /// The rest of the module is converted too, so that the release loads it. What it can do
    /// without is [dropped](Edited::dropped), and what cannot be converted is refused. The new text
    /// is UTF-8 without a byte-order mark, since LLVM reads nothing else.
    #[must_use]
    pub fn for_release(self, release: Release) -> Edit<'a> {
        Edit { release: Some(release), ..self }
    }

    /// Sets whether [`for_release`](Self::for_release) leaves all but the attributes as it is, for
    /// a host that converts the rest itself. The release may then refuse the new text.
    #[must_use]
    pub fn attributes_only(self, is_attributes_only: bool) -> Edit<'a> {
        Edit { is_attributes_only, ..self }
    }

    /// Works out the edit for the contents of a file: UTF-8, or UTF-16 with a byte-order mark.
    ///
    /// # Errors
    /// Fails if the text cannot be read or is bitcode, if no function is picked, if a parameter is
    /// missing, if the attributes of the result have a fault, if the release cannot express an
    /// addition, and if it would lose a protection or an ABI. For UTF-16, a span counts the bytes of the text in UTF-8.
    pub fn apply<'s>(&self, contents: &'s [u8]) -> Result<Edited<'s>, Error> {
        if is_bitcode(contents) {
            let message = "bitcode cannot be edited: run `llvm-dis` first, and edit the text";
            return Err(Error::of(ErrorKind::Unsupported, message));
        }
        self.release.map(|release| Route::new().reader(release).target()).transpose()?;
        let (encoding, text) = Encoding::decode(contents)?;
        let ctx = Context::new();
        let options = Options { signatures: true, for_editing: true, ..self.reader.0 };
        let (module, mut outline) = ll::read(&ctx, &text, options)?;
        let picked = self.pick(&module)?;
        let scope =
            Scope { picked: &picked, is_whole_module: self.pickers.is_empty(), calls: self.calls };
        check_named_params(&self.steps, &module, &scope).map_err(|error| error.located(&text))?;
        define_added_types(&self.steps, &mut outline)?;

        let destination = Destination::new(&module, self.release, self.spellings);
        let steps = destination.translate(&self.steps, &module)?;
        let mut lists =
            ListEditor::new(&ctx, &module, &steps, destination.protections_of_flags(&module)?);
        check_zeroing_variants(&module, &mut lists, &scope)
            .map_err(|error| error.located(&text))?;
        let editor =
            SiteEditor::new(&text, &module, destination, lists, std::mem::take(&mut outline.types));
        let mut planner = Planner::new(&ctx, &text, &module, &outline, editor);
        planner.sites(&scope).map_err(|error| error.located(&text))?;
        let (script, losses) = planner.finish().map_err(|error| error.located(&text))?;
        let (writer, skipped, dropped) = (module.writer(), module.skipped.clone(), Vec::new());
        let edited =
            Edited { text, encoding, script, losses, is_converted: false, dropped, skipped };
        match self.release {
            Some(target) if !self.is_attributes_only => edited.converted(writer, target),
            Some(_) => Ok(edited),
            None => {
                let checked = check_faults_are_gone(&module, &edited, destination, options);
                checked.map_err(|error| error.located(&edited.text)).map(|()| edited)
            }
        }
    }

    /// Returns for each function whether it is edited.
    fn pick(&self, module: &Module) -> Result<Vec<bool>, Error> {
        let mut picked = vec![self.pickers.is_empty(); module.functions().len()];
        for (label, picks) in &self.pickers {
            let mut picks_any = false;
            for (function, is_picked) in module.functions().iter().zip(&mut picked) {
                if picks(function) {
                    (picks_any, *is_picked) = (true, true);
                }
            }
            if !picks_any {
                let message = format!("no function matches `{}`", label.escape_debug());
                return Err(Error::of(ErrorKind::InvalidValue, message));
            }
        }
        Ok(picked)
    }
}

impl fmt::Debug for Edit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edit")
            .field("reader", &self.reader)
            .field("functions", &Vec::from_iter(self.pickers.iter().map(|(label, _)| label)))
            .field("calls", &self.calls)
            .field("release", &self.release)
            .field("attributes_only", &self.is_attributes_only)
            .finish_non_exhaustive()
    }
}
