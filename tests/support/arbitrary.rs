//! Random attributes of every kind and payload, and what it means for one set to claim less.

use fastrand::Rng;
use irattr::{
    Access, Align, AllocKind, AllocSize, Attr, AttrBuilder, Attrs, ByteRanges, CaptureParts,
    Captures, DenormalFpEnv, DenormalMode, DenormalModes, FpClass, IntRange, Kind, MemoryEffects,
    MemoryLocation, Place, UnwindTable, VScaleRange,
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
            let ty = pick(rng, &TYPES).parse().unwrap();
            Some(Attr::with_type(kind, ty).or(Attr::try_from(kind)).expect("teach me this payload"))
        }
    }
}

pub(crate) fn of_kind(rng: &mut Rng, kind: Kind) -> Attr {
    std::iter::repeat_with(|| try_of_kind(rng, kind)).flatten().next().unwrap()
}

/// A few attributes that may stand at `place`, about half of them with a payload.
pub(crate) fn set(rng: &mut Rng, place: Place) -> AttrBuilder {
    let (flags, others): (Vec<_>, Vec<_>) = Kind::all()
        .filter(|kind| kind.allowed_at(place))
        .partition(|kind| Attr::try_from(*kind).is_ok() && *kind != Kind::UW_TABLE);
    let attrs = (0..rng.u8(..6)).map(|_| match rng.u8(..5) {
        0 => Attr::string(bytes(rng), bytes(rng)),
        choice => {
            let kind = pick(rng, if choice < 3 { &flags } else { &others });
            of_kind(rng, kind)
        }
    });
    attrs.collect()
}

/// Whether `strong` promises all that `weak` does.
pub(crate) fn implies(strong: &Attrs, weak: &Attr) -> bool {
    if let Some(effects) = weak.as_memory() {
        return effects.contains(strong.memory().unwrap_or(MemoryEffects::ANY));
    }
    let Some(ours) = weak.kind().and_then(|kind| strong.get(kind)) else {
        return strong.contains(weak);
    };
    match weak.kind() {
        Some(Kind::ALIGN) => weak.as_align() <= ours.as_align(),
        Some(Kind::DEREFERENCEABLE | Kind::DEREFERENCEABLE_OR_NULL) => {
            weak.as_byte_count() <= ours.as_byte_count()
        }
        Some(Kind::DEAD_ON_RETURN) => weak.as_dead_on_return() <= ours.as_dead_on_return(),
        Some(Kind::CAPTURES) => weak.as_captures().unwrap().contains(ours.as_captures().unwrap()),
        Some(Kind::NO_FP_CLASS) => {
            ours.as_fp_class().unwrap().contains(weak.as_fp_class().unwrap())
        }
        Some(Kind::RANGE) => weak.as_range().unwrap().contains_range(ours.as_range().unwrap()),
        // A request for fuller tables is no stronger claim.
        Some(Kind::UW_TABLE) => weak.as_uw_table() >= ours.as_uw_table(),
        _ => ours == *weak,
    }
}
