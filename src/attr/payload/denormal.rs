//! The value of `denormal_fpenv`.

use core::fmt;

/// What floating-point operations do with denormal numbers, those too small for full precision.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct DenormalMode(u8);

impl DenormalMode {
    /// They are kept, as IEEE 754 asks: `ieee`.
    pub const IEEE: DenormalMode = DenormalMode(0);
    /// They become a zero of the same sign: `preservesign`.
    pub const PRESERVE_SIGN: DenormalMode = DenormalMode(1);
    /// They become positive zero: `positivezero`.
    pub const POSITIVE_ZERO: DenormalMode = DenormalMode(2);
    /// Any of these, as chosen at run time: `dynamic`.
    pub const DYNAMIC: DenormalMode = DenormalMode(3);

    /// In the order of their numbers.
    pub(crate) const NAMES: [(&str, DenormalMode); 4] = [
        ("ieee", DenormalMode::IEEE),
        ("preservesign", DenormalMode::PRESERVE_SIGN),
        ("positivezero", DenormalMode::POSITIVE_ZERO),
        ("dynamic", DenormalMode::DYNAMIC),
    ];

    const BITS: u8 = 2;
    const MASK: u8 = (1 << DenormalMode::BITS) - 1;
}

impl fmt::Display for DenormalMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(DenormalMode::NAMES[usize::from(self.0)].0)
    }
}

super::debug_as_spelling!(DenormalMode);

/// A [`DenormalMode`] for the results of operations, and one for their operands.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct DenormalModes(u8);

// The output's mode is in the low bits, and the input's above it.
impl DenormalModes {
    const BITS: u8 = 2 * DenormalMode::BITS;
    const MASK: u8 = (1 << DenormalModes::BITS) - 1;

    /// Returns the pair that LLVM spells `output|input`.
    pub const fn new(output: DenormalMode, input: DenormalMode) -> DenormalModes {
        DenormalModes(input.0 << DenormalMode::BITS | output.0)
    }

    /// Returns what happens to a denormal result.
    pub const fn output(self) -> DenormalMode {
        DenormalMode(self.0 & DenormalMode::MASK)
    }

    /// Returns what happens to a denormal operand.
    pub const fn input(self) -> DenormalMode {
        DenormalMode(self.0 >> DenormalMode::BITS)
    }
}

impl fmt::Display for DenormalModes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.output(), self.input()) {
            (output, input) if output == input => write!(f, "{output}"),
            (output, input) => write!(f, "{output}|{input}"),
        }
    }
}

super::debug_as_spelling!(DenormalModes);

/// The value of `denormal_fpenv`: the [`DenormalModes`] of `float`, and of all other types.
///
/// ```
/// use irattr::{Attr, DenormalFpEnv, DenormalMode, DenormalModes};
///
/// let flushing = DenormalModes::new(DenormalMode::PRESERVE_SIGN, DenormalMode::PRESERVE_SIGN);
/// let env = DenormalFpEnv::IEEE.with_float(flushing);
/// assert_eq!(Attr::denormal_fp_env(env).to_string(), "denormal_fpenv(float: preservesign)");
/// assert_eq!(env.general().input(), DenormalMode::IEEE);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct DenormalFpEnv(u8);

// The general pair is in the low bits, and that of `float` above it.
impl DenormalFpEnv {
    /// Denormal numbers are kept, as when the attribute is absent.
    pub const IEEE: DenormalFpEnv = DenormalFpEnv(0);

    /// Returns the value that has `modes` for every type.
    pub const fn new(modes: DenormalModes) -> DenormalFpEnv {
        DenormalFpEnv(modes.0).with_float(modes)
    }

    /// Returns a copy that has `modes` for `float`.
    #[must_use]
    pub const fn with_float(self, modes: DenormalModes) -> DenormalFpEnv {
        DenormalFpEnv(modes.0 << DenormalModes::BITS | self.general().0)
    }

    /// Returns the modes of every type but `float`.
    pub const fn general(self) -> DenormalModes {
        DenormalModes(self.0 & DenormalModes::MASK)
    }

    /// Returns the modes of `float`.
    pub const fn float(self) -> DenormalModes {
        DenormalModes(self.0 >> DenormalModes::BITS)
    }

    pub(crate) const fn is_valid_int(int: u64) -> bool {
        int <= u8::MAX as u64
    }

    pub(crate) const fn from_int(int: u64) -> DenormalFpEnv {
        DenormalFpEnv(int as u8)
    }

    pub(crate) const fn to_int(self) -> u64 {
        self.0 as u64
    }
}

impl fmt::Display for DenormalFpEnv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.general(), self.float()) {
            (general, float) if general == float => write!(f, "{general}"),
            (general, float) if general == DenormalFpEnv::IEEE.general() => {
                write!(f, "float: {float}")
            }
            (general, float) => write!(f, "{general}, float: {float}"),
        }
    }
}

super::debug_as_spelling!(DenormalFpEnv);
