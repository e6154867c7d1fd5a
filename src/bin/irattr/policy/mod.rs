//! The values of `--require` and `--forbid`.

mod condition;
mod keys;

use std::fmt;

use irattr::rules::Rules;
use irattr::{AttrList, Place};

pub(crate) use condition::Condition;

/// Conditions that stand between `|`.
#[derive(Clone)]
pub(crate) struct Choice(Vec<Condition>);

/// One `--require`: a definition must meet one condition of each choice.
#[derive(Clone)]
pub(crate) struct Required(pub(crate) Vec<Choice>);

/// One `--forbid`: a definition must meet none of these, however they were joined.
#[derive(Clone)]
pub(crate) struct Forbidden(pub(crate) Vec<Condition>);

impl Required {
    pub(crate) fn parse(text: &str) -> Result<Required, String> {
        let choices = choices(text)?;
        match choices.iter().flat_map(Choice::conditions).find(|it| !it.is_for_functions()) {
            Some(misplaced) => Err(format!("`{misplaced}` is not an attribute of functions")),
            None => Ok(Required(choices)),
        }
    }
}

impl Forbidden {
    pub(crate) fn parse(text: &str) -> Result<Forbidden, String> {
        Ok(Forbidden(choices(text)?.into_iter().flat_map(|choice| choice.0).collect()))
    }
}

impl Choice {
    pub(crate) fn conditions(&self) -> &[Condition] {
        &self.0
    }

    /// What to say of a definition that meets none of the conditions.
    pub(crate) fn complaint(&self, list: &AttrList, rules: Rules) -> Option<String> {
        let attrs = list.get(Place::Function);
        if self.0.iter().any(|condition| condition.is_met(attrs, rules)) {
            return None;
        }
        Some(match self.0.iter().find_map(|condition| condition.namesake(attrs)) {
            Some(own) => format!("lacks `{self}`: it has `{own}`"),
            None => format!("lacks `{self}`"),
        })
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Condition::to_string)).join("|"))
    }
}

/// A `|` binds more tightly than a space.
fn choices(text: &str) -> Result<Vec<Choice>, String> {
    let mut choices = Vec::<Choice>::new();
    let mut words = words(text).into_iter();
    while let Some(word) = words.next() {
        if word != "|" {
            choices.push(Choice(vec![word.parse()?]));
            continue;
        }
        let sides = choices.last_mut().zip(words.next().filter(|next| next != "|"));
        let (choice, next) = sides.ok_or("expected an attribute on each side of `|`")?;
        choice.0.push(next.parse()?);
    }
    if choices.is_empty() { Err("expected an attribute".into()) } else { Ok(choices) }
}

/// Each attribute, and each `|` outside quotes and parentheses.
fn words(text: &str) -> Vec<String> {
    let (mut is_quoted, mut depth) = (false, 0);
    let pieces = text.split_inclusive(|c: char| {
        is_quoted ^= c == '"';
        if !is_quoted {
            depth += i32::from(c == '(') - i32::from(c == ')');
        }
        !is_quoted && depth == 0 && (c == '|' || c.is_whitespace())
    });
    let mut words = Vec::<String>::new();
    for piece in pieces {
        let word = piece.strip_suffix('|').unwrap_or(piece).trim();
        // A value may stand apart from its name, as in `align 8`.
        let is_value = word.starts_with(|c: char| c.is_ascii_digit() || c == '(' || c == '=');
        match words.last_mut() {
            _ if word.is_empty() => {}
            Some(name) if is_value || name.ends_with('=') => *name += &format!(" {word}"),
            _ => words.push(word.to_owned()),
        }
        words.extend(piece.ends_with('|').then(|| "|".to_owned()));
    }
    words
}
