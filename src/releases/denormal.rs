//! The two strings that `denormal_fpenv` replaced. Each is `OUTPUT,INPUT`, or one mode for both.

use crate::{Attr, DenormalFpEnv, DenormalMode, DenormalModes};

pub(crate) const GENERAL_KEY: &str = "denormal-fp-math";
pub(crate) const FLOAT_KEY: &str = "denormal-fp-math-f32";

const WORDS: [(&str, DenormalMode); 4] = [
    ("ieee", DenormalMode::IEEE),
    ("preserve-sign", DenormalMode::PRESERVE_SIGN),
    ("positive-zero", DenormalMode::POSITIVE_ZERO),
    ("dynamic", DenormalMode::DYNAMIC),
];

/// The output's mode and the input's, each `None` if its word is not one.
pub(crate) type Halves = [Option<DenormalMode>; 2];

/// Reads a value as the releases do that obey the strings.
pub(crate) fn parse(value: &[u8]) -> Halves {
    parse_with(value, &WORDS)
}

/// Reads a value as the upgrade does, which also takes the words of `denormal_fpenv`.
pub(super) fn parse_for_upgrade(value: &[u8]) -> Option<DenormalModes> {
    let [output, input] = parse_with(value, [WORDS, DenormalMode::NAMES].as_flattened());
    Some(DenormalModes::new(output?, input?))
}

fn parse_with(value: &[u8], words: &[(&str, DenormalMode)]) -> Halves {
    let mode = |word: &[u8]| match word {
        b"" => Some(DenormalMode::IEEE),
        _ => words.iter().find(|(name, _)| name.as_bytes() == word).map(|(_, mode)| *mode),
    };
    let mut fields = value.splitn(2, |&byte| byte == b',');
    let output = mode(fields.next().unwrap_or_default());
    [output, fields.next().filter(|word| !word.is_empty()).map_or(output, mode)]
}

/// The strings that say what `env` does.
pub(super) fn strings_of(env: DenormalFpEnv) -> impl Iterator<Item = Attr> {
    let string = |key, modes: DenormalModes| {
        let words = [modes.output(), modes.input()].map(|mode| {
            WORDS.iter().find(|(_, named)| *named == mode).map_or("", |(word, _)| word)
        });
        Attr::string(key, words.join(","))
    };
    let of_float = (env.float() != env.general()).then(|| string(FLOAT_KEY, env.float()));
    core::iter::once(string(GENERAL_KEY, env.general())).chain(of_float)
}
