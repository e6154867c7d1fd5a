//! The new list of each site, and the reasons to refuse one.

use hashbrown::{HashMap, HashSet};

use super::steps::{self, Step};
use crate::module::ll::Outline;
use crate::module::model::Module;
use crate::module::site::{Callee, Site};
use crate::module::symbols::Function;
use crate::module::typing::with_held_types;
use crate::rules::{Rules, Signature};
use crate::text::grammar::{Dialect, Grammar};
use crate::text::lexer::{Class, Lexer};
use crate::types::TypeTable;
use crate::{AttrList, Context, Error, ErrorKind, Place, SiteKind};

/// Points an error at `site`, which is in `function`, and names that.
pub(super) fn blame(error: Error, function: &Function, site: &Site) -> Error {
    let of_what = if site.kind() == SiteKind::Function { "" } else { "a call in " };
    error.within(format_args!("{of_what}{}", function.name())).at(site.span().unwrap_or_default())
}

fn refusal(message: String) -> Error {
    Error::of(ErrorKind::InvalidValue, message)
}

/// Makes the types that added attributes hold known to the module, so that they can be verified.
pub(super) fn define_added_types(steps: &[Step<'_>], outline: &mut Outline) -> Result<(), Error> {
    let named: HashMap<_, _> = outline.named_types.iter().copied().collect();
    for step in steps {
        let Step::Add(_, attrs) = step else { continue };
        for (kind, ty) in attrs.types() {
            let spelling = ty.spelling().map(str::as_bytes);
            let spelling = spelling.ok_or_else(|| refusal(format!("`{kind}` needs a type")))?;
            let mut grammar = Grammar::new(spelling, Dialect::Module);
            grammar.types = std::mem::take(&mut outline.types);
            grammar.aliases = named.clone();
            let mut names = Lexer::new(spelling);
            while names.token.class != Class::End {
                let name = names.advance();
                if name.class == Class::Name(b'%')
                    && !named.contains_key(&grammar.struct_named(name))
                {
                    return Err(refusal(format!(
                        "`{kind}` holds {name}, which the module does not define"
                    )));
                }
            }
            let id = grammar.value_type().map_err(|error| refusal(error.message().to_owned()))?;
            grammar.types.spell(id)?;
            outline.types = grammar.types;
        }
    }
    Ok(())
}

/// Which sites an edit is for.
pub(super) struct Scope<'a> {
    /// For each function, whether it is.
    pub(super) picked: &'a [bool],
    /// Whether none was picked, and so all are.
    pub(super) is_whole_module: bool,
    pub(super) calls: bool,
}

/// A parameter that is named and not there is a slip. But a removal needs it only somewhere: in
/// some function of a whole module, or among the variadic arguments of a call.
pub(super) fn check_named_params(
    steps: &[Step<'_>],
    module: &Module,
    scope: &Scope<'_>,
) -> Result<(), Error> {
    for step in steps {
        let Some(place @ Place::Param(_)) = step.place() else { continue };
        let has_it = |site: &&Site| site.signature().is_some_and(|it| it.type_at(place).is_some());
        let is_removal = matches!(step, Step::Remove(..));
        let calls = module.functions().iter().flat_map(Function::calls);
        let mut calls_with_it = calls.take_while(|_| is_removal && scope.calls).filter(has_it);
        let mut functions = module.functions().iter().zip(scope.picked);
        if is_removal && scope.is_whole_module {
            if !functions.any(|(it, _)| has_it(&it.site())) && calls_with_it.next().is_none() {
                return Err(refusal(format!("no function has a {place}")));
            }
            continue;
        }
        let given_it: HashSet<_> =
            calls_with_it.filter_map(|call| module.callee_of(call)).map(Function::name).collect();
        let lacks_it = |it: &Function| !has_it(&it.site()) && !given_it.contains(it.name());
        if let Some((function, _)) = functions.find(|(it, picked)| **picked && lacks_it(it)) {
            return Err(blame(refusal(format!("there is no {place}")), function, function.site()));
        }
    }
    Ok(())
}

pub(super) struct ListEditor<'a> {
    pub(super) ctx: &'a Context,
    steps: &'a [Step<'a>],
    types: TypeTable,
    edited: HashMap<AttrList, AttrList>,
}

impl<'a> ListEditor<'a> {
    pub(super) fn new(ctx: &'a Context, steps: &'a [Step<'a>], types: TypeTable) -> ListEditor<'a> {
        ListEditor { ctx, steps, types, edited: HashMap::new() }
    }

    fn edit(&mut self, list: &AttrList) -> AttrList {
        let new = || steps::apply(self.steps, self.ctx, list);
        self.edited.entry(list.clone()).or_insert_with(new).clone()
    }

    /// Returns what the site's list becomes, or the first fault that it gains. A call that is not
    /// edited can gain one too, as when its callee loses `speculatable`.
    pub(super) fn new_list(
        &mut self,
        module: &Module,
        site: &Site,
        is_edited: bool,
        callee_is_edited: bool,
    ) -> Result<AttrList, Error> {
        let old = site.attrs();
        let new = if is_edited { self.edit(old) } else { old.clone() };
        let Some(signature) = site.signature() else { return Ok(new) };
        let new_callee = match (site.callee(), module.callee_of(site)) {
            (Some(Callee::Function(_)), Some(callee)) if callee_is_edited => {
                Some(self.edit(callee.attrs())).filter(|list| list != callee.attrs())
            }
            _ => None,
        };
        if new == *old && new_callee.is_none() {
            return Ok(new);
        }
        let mut new_signature = with_held_types(signature.clone(), &new, &mut self.types);
        if let Some(callee) = new_callee {
            new_signature = new_signature.callee(callee);
        }
        check_no_new_fault((old, signature), (&new, &new_signature)).map(|()| new)
    }
}

fn check_no_new_fault(
    (old, old_signature): (&AttrList, &Signature),
    (new, new_signature): (&AttrList, &Signature),
) -> Result<(), Error> {
    let faults = Rules::ANY.verify(new, new_signature);
    if faults.is_empty() {
        return Ok(());
    }
    let old_faults = Rules::ANY.verify(old, old_signature);
    let known: HashSet<_> = old_faults.iter().map(|it| (it.place(), it.message())).collect();
    match faults.iter().find(|fault| !known.contains(&(fault.place(), fault.message()))) {
        Some(fault) => Err(refusal(format!("the edit would make a fault: {fault}"))),
        None => Ok(()),
    }
}
