//! Faults that the input has, and that an edit leaves in it.

use super::destination::Destination;
use super::edited::Edited;
use super::encoding::Encoding;
use super::scope::{blame, refusal};
use crate::module::ll;
use crate::module::model::Module;
use crate::module::options::Options;
use crate::releases::{Change, Writers};
use crate::rules::Rules;
use crate::{Context, Error};

/// Fails if no release that `module` can be meant for would load it once it is `edited`.
///
/// The edit has made no fault of its own, so the new text is read only if the old one has some.
pub(super) fn check_faults_are_gone(
    module: &Module,
    edited: &Edited<'_>,
    destination: Destination,
    options: Options,
) -> Result<(), Error> {
    let loads =
        |module: &Module| candidates(destination).any(|it| module.verify(it).next().is_none());
    if loads(module) {
        return Ok(());
    }
    let text = Edited { encoding: Encoding::Bytes, ..edited.clone() }.to_vec();
    let (after, _) = ll::read(&Context::new(), &text, options)?;
    let first = after.verify(destination.rules()).next().filter(|_| !loads(&after));
    let Some((faulty, call, fault)) = first else { return Ok(()) };
    // The position is to be in the text that the user has.
    let function = module.functions().iter().find(|function| function.name() == faulty.name());
    let function = function.expect("an edit keeps every function");
    let site = call.map_or(function.site(), |index| &function.calls()[index]);
    let message = format!("the module has a fault, which this edit must also repair: {fault}");
    Err(blame(refusal(message), function, site))
}

/// The rules of each release that may have written the module, likeliest first.
fn candidates(destination: Destination) -> impl Iterator<Item = Rules> {
    let route = destination.route;
    let writers = route.writers().into_iter().flat_map(Writers::iter);
    let known = writers.map(|writer| writer.max(Change::KIND_TABLE.release()));
    // A module that names no writer may be meant for today's releases, whatever its spellings.
    let current = route.writer.is_none().then_some(Rules::ANY);
    [destination.rules()].into_iter().chain(current).chain(known.flat_map(Rules::of))
}
