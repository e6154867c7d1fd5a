//! Which sites an edit is for, and whether they have what it names.

use hashbrown::{HashMap, HashSet};

use super::steps::Step;
use crate::module::ll::Outline;
use crate::module::model::Module;
use crate::module::site::Site;
use crate::module::symbols::Function;
use crate::text::grammar::{Dialect, Grammar};
use crate::text::lexer::{Class, Lexer};
use crate::{Error, ErrorKind, Place, SiteKind};

/// Points an error at `site`, which is in `function`, and names that.
pub(super) fn blame(error: Error, function: &Function, site: &Site) -> Error {
    let of_what = if site.kind() == SiteKind::Function { "" } else { "a call in " };
    error.within(format_args!("{of_what}{}", function.name())).at(site.span().unwrap_or_default())
}

pub(super) fn refusal(message: String) -> Error {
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

/// How much of an edit a site gets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    Nothing,
    /// What keeps a call in agreement with its edited callee.
    Following,
    Whole,
}

impl Scope<'_> {
    pub(super) fn of_function(&self, index: usize) -> Extent {
        if self.picked[index] { Extent::Whole } else { Extent::Nothing }
    }

    /// `callee` is the index of the function, if the call is direct.
    pub(super) fn of_call(&self, callee: Option<usize>) -> Extent {
        match callee.map(|index| self.picked[index]) {
            Some(true) if self.calls => Extent::Whole,
            Some(true) => Extent::Following,
            None if self.calls && self.is_whole_module => Extent::Whole,
            _ => Extent::Nothing,
        }
    }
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
