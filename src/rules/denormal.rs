//! The value of `"denormal-fp-math"`: how subnormal outputs and inputs are treated.

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Ieee,
    PreserveSign,
    PositiveZero,
    Dynamic,
    Invalid,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct DenormalMode {
    output: Treatment,
    input: Treatment,
}

impl DenormalMode {
    pub(super) const KEY: &str = "denormal-fp-math";
    pub(super) const F32_KEY: &str = "denormal-fp-math-f32";
    pub(super) const INVALID: DenormalMode =
        DenormalMode { output: Treatment::Invalid, input: Treatment::Invalid };

    pub(super) fn parse(value: &[u8]) -> DenormalMode {
        let treatment = |word: &[u8]| match word {
            b"" | b"ieee" => Treatment::Ieee,
            b"preserve-sign" => Treatment::PreserveSign,
            b"positive-zero" => Treatment::PositiveZero,
            b"dynamic" => Treatment::Dynamic,
            _ => Treatment::Invalid,
        };
        let mut words = value.splitn(2, |&byte| byte == b',');
        let output = treatment(words.next().unwrap_or_default());
        DenormalMode {
            output,
            input: words.next().filter(|word| !word.is_empty()).map_or(output, treatment),
        }
    }

    pub(super) fn is_valid(self) -> bool {
        self.output != Treatment::Invalid && self.input != Treatment::Invalid
    }

    /// Whether code compiled for this mode is right inside a function with `caller`'s.
    pub(super) fn can_run_under(self, caller: DenormalMode) -> bool {
        let follows = |ours, theirs| ours == theirs || ours == Treatment::Dynamic;
        follows(self.output, caller.output) && follows(self.input, caller.input)
    }
}
