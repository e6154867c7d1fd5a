//! Random attributes of every kind and payload, and what it means for one set to claim less.

use std::sync::LazyLock;

use fastrand::Rng;
use irattr::{
    Access, Align, AllocKind, AllocSize, Attr, AttrBuilder, AttrView, Attrs, ByteRanges,
    CaptureParts, Captures, DenormalFpEnv, DenormalMode, DenormalModes, FpClass, IntRange, Kind,
    MemoryEffects, MemoryLocation, Place, UnwindTable, VScaleRange,
};

pub(crate) const PLACES: [Place; 3] = [Place::Function, Place::Return, Place::Param(0)];

const TYPES: [&str; 8] = [
    "i1",
    "ptr addrspace(7)",
    "{ i8, <{ ptr, [0 x half] }>, {} }",
    "<vscale x 4 x bfloat>",
    "%T.0",
    r#"%"a \22b\\ \FF""#,
    "i32 (ptr, ...)",
    r#"target("t", void, 3)"#,
];

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// As likely to be short as long.
fn number(rng: &mut Rng) -> u64 {
    rng.u64(..) >> rng.u32(..64)
}

fn bytes(rng: &mut Rng) -> Vec<u8> {
    (0..rng.u8(..4)).map(|_| pick(rng, b"ab0F \"\\=;\n\t\x7f\xc3\xa9\xff")).collect()
}

pub(crate) fn range(rng: &mut Rng, width: u32) -> IntRange {
    let mut bound = || {
        let mut words = Vec::from_iter((0..width / 64).map(|_| number(rng)));
        words.push(rng.u64(..1 << (width % 64)));
        words
    };
    let mut ranges = std::iter::repeat_with(|| IntRange::from_words(width, &bound(), &bound()));
    ranges.find_map(Result::ok).unwrap()
}

/// `None` if the values drawn make no attribute.
fn try_of_kind(rng: &mut Rng, kind: Kind) -> Option<Attr> {
    use {AllocKind as A, CaptureParts as C, FpClass as F};
    let parts = |rng: &mut Rng| {
        pick(rng, &[C::NONE, C::ADDRESS_IS_NULL, C::ADDRESS])
            | pick(rng, &[C::NONE, C::READ_PROVENANCE, C::PROVENANCE])
    };
    let small = |rng: &mut Rng| pick(rng, &[0, 1, 2, 16, u32::MAX]);
    let pair = (small(rng), rng.bool().then(|| small(rng)));
    match kind {
        Kind::ALIGN => Align::from_log2(rng.u32(..=32)).map(Attr::align),
        Kind::STACK_ALIGN => Attr::stack_align(Align::from_log2(rng.u32(..32))?).ok(),
        Kind::DEREFERENCEABLE => Attr::dereferenceable(number(rng)).ok(),
        Kind::DEREFERENCEABLE_OR_NULL => Attr::dereferenceable_or_null(number(rng)).ok(),
        Kind::DEAD_ON_RETURN if rng.bool() => Attr::dead_on_return(number(rng)).ok(),
        Kind::DENORMAL_FP_ENV => {
            use DenormalMode as M;
            let mut mode = || pick(rng, &[M::IEEE, M::PRESERVE_SIGN, M::POSITIVE_ZERO, M::DYNAMIC]);
            let [general, float] = [(); 2].map(|()| DenormalModes::new(mode(), mode()));
            let env = DenormalFpEnv::new(general);
            Some(Attr::denormal_fp_env(if rng.bool() { env } else { env.with_float(float) }))
        }
        Kind::ALLOC_KIND => Some(Attr::alloc_kind(
            pick(rng, &[A::ALLOC, A::REALLOC, A::FREE])
                | pick(rng, &[A::ALLOC, A::UNINITIALIZED, A::ZEROED, A::ALIGNED]),
        )),
        Kind::ALLOC_SIZE => AllocSize::new(pair.0, pair.1).ok().map(Attr::alloc_size),
        Kind::VSCALE_RANGE => VScaleRange::new(pair.0, pair.1).ok().map(Attr::vscale_range),
        Kind::CAPTURES => Some(Attr::captures(Captures::new(parts(rng)).with_returned(parts(rng)))),
        Kind::MEMORY => {
            let accesses = [Access::NONE, Access::READ, Access::WRITE, Access::READ_WRITE];
            let base = MemoryEffects::new(pick(rng, &accesses));
            Some(Attr::memory(MemoryLocation::all().fold(base, |effects, location| {
                let access = pick(rng, &accesses);
                if rng.u8(..4) == 0 { effects.with(location, access) } else { effects }
            })))
        }
        Kind::NO_FP_CLASS => {
            let classes = [F::NAN, F::QUIET_NAN, F::NEG_INF, F::ZERO, F::POS_SUBNORMAL, F::NORMAL];
            let some = pick(rng, &classes) | pick(rng, &classes);
            Attr::no_fp_class(if rng.bool() { some } else { some.complement() }).ok()
        }
        Kind::UW_TABLE => Some(Attr::uw_table(pick(rng, &[UnwindTable::SYNC, UnwindTable::ASYNC]))),
        Kind::RANGE => {
            let width = pick(rng, &[1, 3, 3, 3, 64, 65, 128, 200]);
            Some(Attr::range(range(rng, width)))
        }
        Kind::INITIALIZES => {
            let mut offset = || rng.i64(..) >> rng.u32(..64);
            ByteRanges::covering((0..3).map(|_| offset()..offset())).map(Attr::initializes)
        }
        _ => {
            let ty = pick(rng, &TYPES);
            let attr = Attr::try_from(kind).or_else(|_| Attr::with_type(kind, ty.parse()?));
            Some(attr.expect("teach me this payload"))
        }
    }
}

pub(crate) fn of_kind(rng: &mut Rng, kind: Kind) -> Attr {
    std::iter::repeat_with(|| try_of_kind(rng, kind)).flatten().next().unwrap()
}

/// A few attributes that may stand at `place`, about half of them with a payload.
pub(crate) fn set(rng: &mut Rng, place: Place) -> AttrBuilder {
    /// For each of [`PLACES`], its flags and its other kinds. Finding them costs more than a set.
    static KINDS: LazyLock<[(Vec<Kind>, Vec<Kind>); 3]> = LazyLock::new(|| {
        let is_flag = |kind: &Kind| Attr::try_from(*kind).is_ok() && *kind != Kind::UW_TABLE;
        PLACES.map(|place| Kind::all().filter(|kind| kind.allowed_at(place)).partition(is_flag))
    });
    let (flags, others) = &KINDS[PLACES.partition_point(|listed| *listed <= place) - 1];
    let attrs = (0..rng.u8(..6)).map(|_| match rng.u8(..5) {
        0 => Attr::string(bytes(rng), bytes(rng)),
        choice => {
            let kind = pick(rng, if choice < 3 { flags } else { others });
            of_kind(rng, kind)
        }
    });
    attrs.collect()
}

/// Whether `strong` promises all that `weak` does.
pub(crate) fn implies(strong: &Attrs, weak: &Attr) -> bool {
    match weak.view() {
        AttrView::Memory(effects) => {
            effects.contains(strong.memory().unwrap_or(MemoryEffects::ANY))
        }
        AttrView::Align(Kind::ALIGN, align) => Some(align) <= strong.alignment(),
        AttrView::Bytes(Kind::DEREFERENCEABLE, bytes) => Some(bytes) <= strong.dereferenceable(),
        AttrView::Bytes(Kind::DEREFERENCEABLE_OR_NULL, bytes) => {
            Some(bytes) <= strong.dereferenceable_or_null()
        }
        AttrView::Bytes(Kind::DEAD_ON_RETURN, bytes) => Some(bytes) <= strong.dead_on_return(),
        AttrView::Captures(parts) => strong.captures().is_some_and(|ours| parts.contains(ours)),
        AttrView::NoFpClass(classes) => {
            strong.no_fp_class().is_some_and(|ours| ours.contains(classes))
        }
        AttrView::Range(range) => strong.range().is_some_and(|ours| range.contains_range(ours)),
        // A request for fuller tables is no stronger claim.
        AttrView::UwTable(table) => strong.uw_table().is_some_and(|ours| table >= ours),
        _ => strong.contains(weak),
    }
}

pub(crate) fn holds_type(attr: &Attr) -> bool {
    matches!(attr.view(), AttrView::Type(..))
}
