//! The faults that a release finds when it loads a module.
//!
//! Those are not quite the faults of its lists. The lists are in today's words, whatever words the
//! module used, and LLVM replaces the list of an intrinsic before it verifies anything.

use std::rc::Rc;

use hashbrown::HashMap;

use super::model::Module;
use super::site::Site;
use super::source::{What, Written};
use super::symbols::Function;
use crate::known::Intrinsics;
use crate::releases::Change;
use crate::rules::verify::AsWritten;
use crate::rules::{Fault, Rules, Signature};
use crate::{AttrList, Context, Kind, Place, Release};

impl Module {
    /// Returns each fault that LLVM would find by `rules`, in module order. With it come the
    /// function and, if the fault is in one of its [`calls`](Function::calls), the index of that.
    ///
    /// Unlike [`Rules::verify`], it knows how an attribute was spelled and which functions are
    /// intrinsics. A site without a [`signature`](Site::signature) is not verified.
    ///
    /// ```
    /// use irattr::module::Reader;
    /// use irattr::rules::Rules;
    /// use irattr::{Context, Release};
    ///
    /// let text = "declare void @old() readnone  declare void @new() memory(none)";
    /// let modules = Reader::new().read(&Context::new(), text)?;
    /// let faults = Vec::from_iter(modules[0].verify(Rules::of(Release::new(14)?)?));
    /// let [(function, None, fault)] = &faults[..] else { panic!() };
    /// assert_eq!((function.name(), fault.message()), ("@new", "`memory(none)` needs LLVM 16"));
    /// # Ok::<(), irattr::Error>(())
    /// ```
    pub fn verify(&self, rules: Rules) -> impl Iterator<Item = (&Function, Option<usize>, Fault)> {
        let mut verifier = Verifier::new(self, rules);
        let sites = self.functions().iter().flat_map(|function| {
            let calls = std::iter::once(None).chain((0..).map(Some));
            calls.zip(function.sites()).map(move |(call, site)| (function, call, site))
        });
        sites.flat_map(move |(function, call, site)| {
            let named = if call.is_some() { self.callee_of(site) } else { Some(function) };
            let faults = verifier.faults(site, call.is_some(), named);
            faults.into_iter().map(move |fault| (function, call, fault))
        })
    }
}

struct Verifier<'m> {
    module: &'m Module,
    rules: Rules,
    written: AsWritten,
    ctx: Context,
    /// Most sites share their list and signature with many others, so each pair is verified once.
    verdicts: HashMap<(&'m AttrList, *const Signature), Rc<[Fault]>>,
}

impl<'m> Verifier<'m> {
    fn new(module: &'m Module, rules: Rules) -> Verifier<'m> {
        Verifier {
            module,
            rules,
            written: AsWritten::new(rules),
            ctx: Context::new(),
            verdicts: HashMap::new(),
        }
    }

    /// `named` is the function that the site declares or calls.
    fn faults(&mut self, site: &'m Site, is_call: bool, named: Option<&Function>) -> Vec<Fault> {
        let Some(signature) = site.signature() else { return Vec::new() };
        let verdict = self.verdicts.entry((site.attrs(), signature));
        let verdict =
            verdict.or_insert_with(|| self.written.verify(site.attrs(), signature).into());
        let verdict = verdict.clone();
        let mut faults =
            Vec::from_iter(verdict.iter().filter(|fault| self.is_real(site, fault)).cloned());
        match named.filter(|_| !faults.is_empty()).and_then(|named| self.intrinsic_list(named)) {
            // A call may have `immarg` where the callee's real list has it.
            Some(real) if is_call => {
                faults = self.written.verify(site.attrs(), &signature.clone().callee(real));
                faults.retain(|fault| self.is_real(site, fault));
            }
            Some(_) => faults.retain(|fault| fault.is_too_new() || stops_the_parser(site, fault)),
            None => {}
        }
        faults
    }

    fn is_real(&self, site: &Site, fault: &Fault) -> bool {
        !(fault.is_too_new() && self.was_upgraded(site, fault))
    }

    /// The list that LLVM puts in place of the one that `function` is declared with.
    fn intrinsic_list(&self, function: &Function) -> Option<AttrList> {
        // The oldest table stands in for the releases before it.
        let first = self.rules.release().unwrap_or(Change::DEFAULT_RULES.release()).major();
        let releases = (first..).map_while(|major| Release::new(major).ok());
        let tables = releases.filter_map(|release| Intrinsics::of(release).ok());
        let mut tables = tables.take(if self.rules.release().is_some() { 1 } else { usize::MAX });
        let (name, signature) = (function.symbol(), function.site().signature());
        tables.find_map(|table| table.attrs(&self.ctx, &name, signature))
    }

    /// Whether the module has an older form of the attribute, such as `readnone` for `memory(none)`
    /// or a `byval` without its type.
    fn was_upgraded(&self, site: &Site, fault: &Fault) -> bool {
        let (Some(release), Some(&kind)) = (self.rules.release(), fault.kinds().first()) else {
            return false;
        };
        let holds_type = site.attrs().get(fault.place()).type_of(kind).is_some();
        let had_bare_form = holds_type && kind.first_release() <= release;
        let writer = self.module.writer();
        match (&site.facts.source, kind) {
            (Some(source), _) => {
                let may_hold = |it: &&Written| {
                    it.what == What::Kind(kind) || matches!(it.what, What::Group(_))
                };
                (had_bare_form || [Kind::MEMORY, Kind::CAPTURES].contains(&kind))
                    && source.at(fault.place()).iter().filter(may_hold).all(|it| it.is_bare)
            }
            (None, Kind::MEMORY) => self.module.header.memory_writer.is_none(),
            (None, Kind::CAPTURES) => writer.is_none_or(|it| !it.has(Change::CAPTURES_IS_USED)),
            (None, _) => had_bare_form && writer.is_none_or(|writer| writer <= release),
        }
    }
}

/// Whether it is a kind at a place where text may not have it.
fn stops_the_parser(site: &Site, fault: &Fault) -> bool {
    let is_misplaced = |kind: &Kind| !kind.allowed_at(fault.place());
    site.span().is_some()
        && fault.place() != Place::Function
        && fault.kinds().iter().any(is_misplaced)
}
