//! One attribute that a gate names, and what it takes to have it.

use std::fmt;
use std::str::FromStr;

use irattr::reason::TargetFeatures;
use irattr::rules::{Rules, Signature};
use irattr::{Attr, AttrBuilder, AttrList, Attrs, Context, Kind, MemoryEffects, Place, ValueType};

use super::keys;
use crate::filter::complaint;

#[derive(Clone)]
pub(crate) struct Condition {
    typed: String,
    test: Test,
}

#[derive(Clone)]
enum Test {
    Kind(Kind),
    Exactly(Attr),
    /// A word such as `readonly`, which a function has if it does no more than this.
    Memory(MemoryEffects),
    /// A key that is not switched off.
    Key(Vec<u8>),
    Value(Vec<u8>, Vec<u8>),
    /// Target features, each with whether it is on.
    Features(Vec<(String, bool)>),
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Condition, String> {
        let test = match text.split_once('=') {
            _ if text.starts_with('"') => string(text)?,
            // A shell has taken the quotes away.
            Some((key, value)) if keys::is_known(key) => {
                string(&format!("\"{key}\"=\"{}\"", value.trim_matches('"')))?
            }
            None if keys::is_known(text) && Kind::from_name(text).is_err() => {
                Test::Key(text.into())
            }
            _ => word(text)?,
        };
        Ok(Condition { typed: text.to_owned(), test })
    }
}

fn word(text: &str) -> Result<Test, String> {
    let on_function = Context::new().parse(Place::Function, text).ok().and_then(|set| set.memory());
    match (on_function, Kind::from_name(text)) {
        (Some(effects), _) if !text.starts_with(Kind::MEMORY.name()) => Ok(Test::Memory(effects)),
        (_, Ok(kind)) => Ok(Test::Kind(kind)),
        _ => text.parse().map(Test::Exactly).map_err(|error| {
            match keys::meant_by(text.split('=').next().unwrap_or_default()) {
                Some(key) => format!("unknown attribute `{text}`: did you mean `\"{key}\"`?"),
                None => complaint(&error),
            }
        }),
    }
}

/// A slip in a key or a value would make `--forbid` pass everything, so each that shows is refused.
fn string(text: &str) -> Result<Test, String> {
    let attr = text.parse::<Attr>().map_err(|error| complaint(&error))?;
    let (key, value) = (attr.key().unwrap_or_default(), attr.value().unwrap_or_default());
    let name = String::from_utf8_lossy(key);
    if !keys::is_known(&name) {
        if let Some(meant) = keys::meant_by(&name) {
            return Err(format!("unknown key `\"{name}\"`: did you mean `\"{meant}\"`?"));
        } else if Kind::from_name(&name).is_ok() {
            return Err(format!("`{name}` is a kind and not a key: leave out the quotes"));
        }
    }
    if value.is_empty() {
        return Ok(Test::Key(key.to_vec()));
    }
    check_value(&attr)?;
    match TargetFeatures::new(&String::from_utf8_lossy(value)) {
        Ok(features) if name == TargetFeatures::KEY => {
            Ok(Test::Features(features.iter().map(|(name, on)| (name.to_owned(), on)).collect()))
        }
        _ => Ok(Test::Value(key.to_vec(), value.to_vec())),
    }
}

fn check_value(attr: &Attr) -> Result<(), String> {
    // `"sign-return-address-key"` is valid only beside this.
    let attrs = AttrBuilder::from_iter([Attr::string("sign-return-address", "all"), attr.clone()]);
    let ctx = Context::new();
    let list = AttrList::from_sets(&ctx, [(Place::Function, ctx.intern(&attrs))]);
    let faults = Rules::ANY.verify(&list, &Signature::function(ValueType::VOID, []));
    faults.first().map_or(Ok(()), |fault| Err(fault.message().to_owned()))
}

impl Condition {
    pub(crate) fn kind(&self) -> Option<Kind> {
        match &self.test {
            Test::Kind(kind) => Some(*kind),
            Test::Exactly(attr) => attr.kind(),
            Test::Memory(_) => Some(Kind::MEMORY),
            Test::Key(_) | Test::Value(..) | Test::Features(_) => None,
        }
    }

    pub(crate) fn key(&self) -> Option<&[u8]> {
        match &self.test {
            Test::Key(key) | Test::Value(key, _) => Some(key),
            Test::Features(_) => Some(TargetFeatures::KEY.as_bytes()),
            Test::Kind(_) | Test::Exactly(_) | Test::Memory(_) => None,
        }
    }

    pub(super) fn is_for_functions(&self) -> bool {
        self.kind().is_none_or(|kind| kind.allowed_at(Place::Function))
    }

    pub(super) fn is_met(&self, attrs: &Attrs, rules: Rules) -> bool {
        match &self.test {
            // Up to LLVM 22 it was a string.
            Test::Kind(Kind::NO_OUTLINE) if attrs.has_string("nooutline") => true,
            Test::Kind(kind) => attrs.has(*kind),
            Test::Exactly(attr) => attrs.contains(attr),
            Test::Memory(most) => attrs.memory().is_some_and(|own| own & *most == own),
            Test::Key(key) => keys::is_on(attrs, key),
            Test::Value(key, value) => keys::has_value(attrs, key, value),
            Test::Features(wanted) => wanted.iter().all(|it| has_feature(attrs, it, rules)),
        }
    }

    /// The attribute of the same kind or key, whatever its value. Target features are too long.
    pub(super) fn namesake(&self, attrs: &Attrs) -> Option<Attr> {
        match &self.test {
            Test::Key(key) | Test::Value(key, _) => {
                Some(Attr::string(key, attrs.string_bytes(key)?))
            }
            _ => attrs.get(self.kind()?),
        }
    }

    /// Where a definition breaks the ban on this, and what to say of it.
    pub(crate) fn offence(&self, list: &AttrList, rules: Rules) -> Option<(Place, String)> {
        let attrs = list.get(Place::Function);
        if let Test::Features(banned) = &self.test {
            let (name, is_on) = banned.iter().find(|it| has_feature(attrs, it, rules))?;
            let sign = if *is_on { '+' } else { '-' };
            let complaint = format!("has the target feature `{sign}{name}`, which is forbidden");
            return Some((Place::Function, complaint));
        }
        let (place, attrs) = match self.is_for_functions() {
            true => self.is_met(attrs, rules).then_some((Place::Function, attrs))?,
            false => list.iter().find(|(_, attrs)| self.is_met(attrs, rules))?,
        };
        let complaint = match self.namesake(attrs) {
            Some(own) => format!("has `{own}`, which is forbidden"),
            None => format!("has `{self}` in effect, which is forbidden"),
        };
        Some((place, complaint))
    }
}

fn has_feature(attrs: &Attrs, (name, is_on): &(String, bool), rules: Rules) -> bool {
    rules.target_features(attrs).is_ok_and(|features| features.get(name) == Some(*is_on))
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.typed)
    }
}
