//! The values of `--function` and `--attribute`.

use std::borrow::Cow;
use std::convert::Infallible;
use std::fmt;
use std::str::FromStr;

use irattr::module::Module;
use irattr::{Attr, AttrView, Attrs, Error, ErrorKind, Kind, UnknownAttr};
use wildmatch::WildMatch;

/// A kind, an attribute or a key.
#[derive(Clone)]
pub(crate) enum Wanted {
    Kind(Kind),
    /// An attribute with its value, or a retired name such as `nocapture`.
    Exactly(Attr),
    Key(Vec<u8>),
    /// A word that is no kind: a key without its quotes, an unknown attribute, or a slip of the finger.
    Word(String),
}

impl FromStr for Wanted {
    type Err = String;

    fn from_str(text: &str) -> Result<Wanted, String> {
        if let Ok(kind) = Kind::from_name(text) {
            return Ok(Wanted::Kind(kind));
        }
        match text.parse::<Attr>() {
            Ok(attr) => Ok(match attr.key() {
                Some(key) if attr.value() == Some(b"") => Wanted::Key(key.to_vec()),
                _ => Wanted::Exactly(attr),
            }),
            Err(error) if text.contains([' ', '(', '"', '=']) => Err(complaint(&error)),
            Err(_) => Ok(Wanted::Word(text.to_owned())),
        }
    }
}

/// What is wrong with an attribute on the command line, where no option makes an unknown one valid.
pub(crate) fn complaint(error: &Error) -> String {
    let advice = r#"a string attribute needs its quotes, as in '"key"="value"'"#;
    let message = error.message();
    match (message.strip_suffix("`OnUnknown::Keep` keeps it as it is"), error.kind()) {
        (Some(start), _) => format!("{start}{advice}"),
        (None, ErrorKind::UnknownAttribute) if message.ends_with('?') => message.to_owned(),
        (None, ErrorKind::UnknownAttribute) => format!("{message}; {advice}"),
        _ => message.to_owned(),
    }
}

impl Wanted {
    pub(crate) fn matches(&self, attr: &Attr) -> bool {
        match self {
            Wanted::Kind(kind) => attr.kind() == Some(*kind),
            Wanted::Exactly(wanted) => attr == wanted,
            Wanted::Key(key) => attr.key() == Some(key),
            Wanted::Word(word) => {
                attr.key() == Some(word.as_bytes())
                    || matches!(attr.view(), AttrView::Unknown(unknown) if is_named(unknown, word))
            }
        }
    }

    pub(crate) fn is_in(&self, attrs: &Attrs) -> bool {
        match self {
            Wanted::Kind(kind) => attrs.has(*kind),
            Wanted::Exactly(attr) => attrs.contains(attr),
            Wanted::Key(key) => attrs.has_string(key),
            Wanted::Word(word) => {
                attrs.has_string(word) || attrs.unknown().any(|unknown| is_named(unknown, word))
            }
        }
    }

    /// What to say if it matched nothing.
    fn typo_warning(&self) -> Option<String> {
        let Wanted::Word(word) = self else { return None };
        Some(format!("`{word}` is neither a kind of attribute nor a string key of the input"))
    }
}

fn is_named(unknown: &UnknownAttr, word: &str) -> bool {
    unknown.name() == Some(word)
}

/// The [`Wanted::Word`]s that no input has had so far, which may be typos.
pub(crate) struct UnseenWords<'a>(Vec<&'a Wanted>);

impl<'a> UnseenWords<'a> {
    pub(crate) fn among(wanted: impl IntoIterator<Item = &'a Wanted>) -> UnseenWords<'a> {
        UnseenWords(wanted.into_iter().filter(|wanted| matches!(wanted, Wanted::Word(_))).collect())
    }

    pub(crate) fn look_in(&mut self, module: &Module) {
        self.0
            .retain(|word| !module.lists().any(|list| list.iter().any(|(_, set)| word.is_in(set))));
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|wanted| wanted.typo_warning())
    }
}

/// The name of a function or variable, with wildcards.
#[derive(Clone)]
pub(crate) struct NamePattern {
    typed: String,
    pattern: WildMatch,
}

/// A name without its `@` and quotes, which users may or may not type.
fn bare(name: &str) -> &str {
    name.strip_prefix('@').unwrap_or(name).trim_matches('"')
}

impl FromStr for NamePattern {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<NamePattern, Infallible> {
        Ok(NamePattern { typed: text.to_owned(), pattern: WildMatch::new(bare(text)) })
    }
}

impl fmt::Display for NamePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.typed)
    }
}

impl NamePattern {
    /// A name may be typed as LLVM prints it, `@"caf\C3\A9"`, or as the source has it, `café`.
    pub(crate) fn matches(&self, printed: &str, symbol: &[u8]) -> bool {
        self.pattern.matches(bare(printed)) || self.matches_text(&without_marker(symbol))
    }

    pub(crate) fn matches_text(&self, text: &str) -> bool {
        !text.is_empty() && self.pattern.matches(text)
    }
}

/// A symbol as text. A leading `\01` is no part of it: it tells LLVM to add no prefix.
pub(crate) fn without_marker(symbol: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(symbol.strip_prefix(b"\x01").unwrap_or(symbol))
}

/// Whether `--function` keeps this name: it does if it was not given.
pub(crate) fn picks(patterns: &[NamePattern], printed: &str, symbol: &[u8]) -> bool {
    patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(printed, symbol))
}
