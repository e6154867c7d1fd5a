//! The release that an edit writes for, and what that release makes of the edit's steps.

use std::sync::Arc;

use super::steps::Step;
use crate::module::flags::Flag;
use crate::module::model::Module;
use crate::releases::honoured::{self, Request};
use crate::releases::{Change, Spelled, Spellings, Writers, lower};
use crate::rules::Rules;
use crate::{Attr, AttrBuilder, Attrs, Error, ErrorKind, Kind, Place, Release, Route};

#[derive(Clone, Copy)]
pub(super) struct Destination {
    /// It has no reader if nothing speaks against today's spellings.
    pub(super) route: Route,
    /// Whether the whole module is written for the reader, or only what changes.
    pub(super) respells: bool,
}

impl Destination {
    /// Without a `release`, it is the module's own. Where that is open, the spellings of the
    /// `additions` narrow it down, since they are the ones that the user's LLVM takes.
    pub(super) fn new(
        module: &Module,
        release: Option<Release>,
        additions: Spellings,
    ) -> Destination {
        let writers = module.writers();
        let Writers { oldest, newest } =
            writers.shared_with(additions.writers(&[])).unwrap_or(writers);
        let is_open = newest == Release::NEWEST && oldest < newest;
        let own = (!is_open).then(|| newest.max(Change::KIND_TABLE.release()));
        Destination { route: module.route().reader(release.or(own)), respells: release.is_some() }
    }

    /// The route for what is already in the reader's own terms.
    pub(super) fn own_route(self) -> Route {
        self.route.writer(self.route.reader)
    }

    pub(super) fn rules(self) -> Rules {
        self.route.reader.and_then(|release| Rules::of(release).ok()).unwrap_or(Rules::ANY)
    }

    /// Returns `steps` with each addition in the reader's own terms, or fails if it has none.
    pub(super) fn translate<'a>(
        self,
        steps: &[Step<'a>],
        module: &Module,
    ) -> Result<Vec<Step<'a>>, Error> {
        let has_memory_words = module.writers().oldest < Kind::MEMORY.first_release();
        let mut translated = Vec::new();
        for step in steps {
            match step {
                Step::Add(place, attrs) if self.route.reader.is_some() => {
                    let own = self.translate_addition(*place, attrs)?;
                    // A switch that is turned off may be spelled by its absence.
                    let keys =
                        attrs.strings().map(|(key, _)| key).filter(|key| !own.has_string(key));
                    for key in keys.map(<[u8]>::to_vec) {
                        let remove = move |attrs: &mut AttrBuilder| _ = attrs.remove(&key[..]);
                        translated.push(Step::Remove(Some(*place), Arc::new(remove)));
                    }
                    translated.push(Step::Add(*place, Box::new(own)));
                }
                Step::RemoveMemoryWord(_) if !has_memory_words => {}
                _ => translated.push(step.clone()),
            }
        }
        Ok(translated)
    }

    fn translate_addition(self, place: Place, attrs: &Attrs) -> Result<AttrBuilder, Error> {
        let release = self.route.target()?;
        let lower_whole = |route, attrs: &Attrs| {
            let lowered = lower(route, place, attrs).map_err(|error| self.explain(error))?;
            match lowered.losses.first() {
                Some(loss) => Err(self.cannot_express(loss.original()).within(place)),
                None => Ok(lowered.attrs.into_iter().filter_map(Spelled::live)),
            }
        };
        let [mut kinds, mut strings] = [attrs.to_builder(), attrs.to_builder()];
        kinds.retain(|attr| attr.key().is_none());
        strings.retain(|attr| attr.key().is_some());
        // A kind means what the release means by it. A string means what any release ever did.
        let mut own = AttrBuilder::from_iter(
            lower_whole(self.own_route(), &kinds)?.filter(|it| it.key().is_some()),
        );
        own.extend(lower_whole(
            Route { writer: None, possible_writers: None, ..self.route },
            &strings,
        )?);
        let stays = |kind: Kind| {
            kind.first_release() <= release || matches!(kind, Kind::CAPTURES | Kind::MEMORY)
        };
        own.extend(kinds.iter().filter(|attr| attr.kind().is_some_and(stays)));
        Ok(own)
    }

    pub(super) fn cannot_express(self, attr: &Attr) -> Error {
        let release = self.route.reader.unwrap_or(Release::NEWEST);
        self.explain(Error::of(
            ErrorKind::Unsupported,
            format!("{release} cannot express `{attr}`"),
        ))
    }

    /// The user named no release, and may wonder where this one comes from.
    fn explain(self, error: Error) -> Error {
        if self.respells || self.route.writer.is_some() || error.kind() != ErrorKind::Unsupported {
            return error;
        }
        let hint = "no later release has the spellings in use, unless you state it as the writer";
        Error::of(error.kind(), format!("{error}; {hint}"))
    }

    /// Returns the protections that module flags ask of the writer, if the reader needs each
    /// definition to ask for them. Fails for a flag that the reader has no way to obey.
    pub(super) fn protections_of_flags(self, module: &Module) -> Result<AttrBuilder, Error> {
        let Some(release) = self.route.reader.filter(|_| self.respells) else {
            return Ok(AttrBuilder::new());
        };
        honoured::check(self.route, release, |request| match request {
            Request::ModuleFlag(name) => module.flag(name).is_some_and(|it| *it != Flag::Number(0)),
            Request::FlagValue(name, value) => {
                matches!(module.flag(name), Some(Flag::Text(text)) if **text == *value.as_bytes())
            }
            _ => false,
        })?;
        let by_writers = module.writers().iter().map(|writer| module.asked_by_flags(writer));
        let by_reader = module.asked_by_flags(release);
        let lost = by_writers.flatten().filter(|attr| !by_reader.contains(attr));
        // Every release takes this value for on.
        let switched_on = |attr: Attr| match attr.key().zip(attr.value()) {
            Some((key, b"")) => Attr::string(key, "true"),
            _ => attr,
        };
        Ok(lost.map(switched_on).collect())
    }
}
