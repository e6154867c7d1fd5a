//! A module's `target datalayout`: how wide pointers are, and how each type is aligned.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;

use crate::Align;

/// The memory that a type takes, from [`Module::layout_of`](crate::module::Module::layout_of).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    size: u64,
    align: Align,
}

impl Layout {
    /// Pads `bytes` to a multiple of `align`. `None` if that overflows.
    pub(super) fn padded(bytes: u64, align: Align) -> Option<Layout> {
        Some(Layout { size: bytes.checked_next_multiple_of(align.bytes())?, align })
    }

    /// Returns the size in bytes, with the padding at its end: C's `sizeof`.
    pub const fn size(self) -> u64 {
        self.size
    }

    /// Returns the alignment that the ABI requires: C's `alignof`.
    pub const fn align(self) -> Align {
        self.align
    }
}

/// What the string says. Whatever it leaves out has LLVM's default.
#[derive(Default)]
pub(crate) struct DataLayout {
    /// The alignment of integers, floats and vectors, by their width in bits.
    integers: BTreeMap<u64, Align>,
    floats: BTreeMap<u64, Align>,
    vectors: BTreeMap<u64, Align>,
    /// The width in bits and the alignment, by address space.
    pointers: BTreeMap<u32, (u64, Align)>,
    /// The width of an offset from a pointer in address space 0.
    index_bits: Option<u32>,
    /// The least alignment of a struct that is not packed.
    aggregate: Option<Align>,
    space_names: BTreeMap<Box<[u8]>, u32>,
}

/// The widths of integers that have a default, with their alignment, all in bits.
const DEFAULT_INTEGERS: [(u64, u64); 4] = [(8, 8), (16, 16), (32, 32), (64, 32)];
const DEFAULT_POINTER_BITS: u64 = 64;

fn number<T: core::str::FromStr>(digits: &[u8]) -> Option<T> {
    str::from_utf8(digits).ok()?.parse().ok()
}

/// The alignment of a value of `bits` bits about which nothing is said: its size, rounded up.
fn natural(bits: u64) -> Option<Align> {
    Align::from_bytes(bits.div_ceil(8).checked_next_power_of_two()?).ok()
}

impl DataLayout {
    /// Parts that do not bear on types, or that are malformed, are passed over.
    pub(crate) fn parse(text: &[u8]) -> DataLayout {
        let mut layout = DataLayout::default();
        text.split(|&byte| byte == b'-').for_each(|part| _ = layout.add(part));
        layout
    }

    /// `i64:64`, `f80:128`, `v128:64:128`, `a:0:32`, `p1:32:32`, `pu2(name):64:64` or `A5`
    fn add(&mut self, part: &[u8]) -> Option<()> {
        let mut fields = part.split(|&byte| byte == b':');
        let (letter, subject) = fields.next()?.split_first()?;
        let mut bits = || number::<u64>(fields.next()?);
        match letter {
            b'i' => _ = self.integers.insert(number(subject)?, natural(bits()?)?),
            b'f' => _ = self.floats.insert(number(subject)?, natural(bits()?)?),
            b'v' => _ = self.vectors.insert(number(subject)?, natural(bits()?)?),
            b'a' => self.aggregate = natural(bits()?),
            b'A' | b'G' | b'P' => _ = self.space_names.insert([*letter].into(), number(subject)?),
            b'p' => {
                let mut pieces = subject.split(|&byte| byte == b'(' || byte == b')');
                let flags_and_space = pieces.next()?;
                let space = match flags_and_space.iter().position(u8::is_ascii_digit) {
                    Some(at) => number(&flags_and_space[at..])?,
                    None => 0,
                };
                self.space_names.extend(pieces.next().map(|name| (name.into(), space)));
                let width = bits()?;
                self.pointers.insert(space, (width, natural(bits()?)?));
                if space == 0 {
                    let (_preferred_alignment, index) = (bits(), bits());
                    self.index_bits = index.unwrap_or(width).try_into().ok();
                }
            }
            _ => {}
        }
        Some(())
    }

    /// The address space that text may write as `addrspace("name")`. Those of allocas, globals and
    /// programs always have the names `A`, `G` and `P`.
    pub(crate) fn space_named(&self, name: &[u8]) -> Option<u32> {
        self.space_names.get(name).copied().or(matches!(name, b"A" | b"G" | b"P").then_some(0))
    }

    /// An integer is aligned as the next width that is listed, or else as the widest.
    pub(super) fn integer(&self, bits: u64) -> Option<Layout> {
        let defaults =
            DEFAULT_INTEGERS.iter().filter_map(|&(width, to)| Some((width, natural(to)?)));
        let nearest = self.integers.range(bits..).next().or(self.integers.last_key_value());
        let listed = nearest.map(|(width, align)| (*width, *align)).into_iter().chain(defaults);
        let (_, align) = listed.min_by_key(|&(width, _)| (width < bits, width.abs_diff(bits)))?;
        Layout::padded(bits.div_ceil(8), align)
    }

    pub(super) fn float(&self, bits: u64) -> Option<Layout> {
        Layout::padded(bits.div_ceil(8), self.floats.get(&bits).copied().or(natural(bits))?)
    }

    pub(super) fn vector(&self, bits: u64) -> Option<Layout> {
        Layout::padded(bits.div_ceil(8), self.vectors.get(&bits).copied().or(natural(bits))?)
    }

    /// The width in bits, and the layout. An address space that is not listed is like space 0.
    pub(crate) fn pointer(&self, address_space: u32) -> Option<(u64, Layout)> {
        let (bits, align) = match self.pointers.get(&address_space).or(self.pointers.get(&0)) {
            Some(listed) => *listed,
            None => (DEFAULT_POINTER_BITS, natural(DEFAULT_POINTER_BITS)?),
        };
        Some((bits, Layout::padded(bits.div_ceil(8), align)?))
    }

    /// The width of an offset from a pointer, which LLVM takes to be that of C's `size_t`.
    pub(crate) fn index_bits(&self) -> u32 {
        self.index_bits.unwrap_or(DEFAULT_POINTER_BITS as u32)
    }

    pub(super) fn aggregate_align(&self) -> Align {
        self.aggregate.unwrap_or(Align::ONE)
    }
}
