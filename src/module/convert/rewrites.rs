//! What is written for an intrinsic that the target lacks, or declares in another way.
//!
//! A row applies only if the target cannot take the intrinsic as it is, and can take what the row
//! makes of it. So no row needs a date: the tables of intrinsics have them.

/// The same operation under another name or with another signature.
pub(super) struct Reshaping {
    /// The name without its suffixes.
    pub(super) base: &'static str,
    pub(super) step: Step,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Another name takes the place of the base.
    Rename(&'static str),
    /// The size of the `alloca` comes first.
    AddSize,
    /// The alignment of this pointer moves from its attribute to an argument after it.
    AddAlignment { pointer: usize },
    /// It returns an `i1`.
    AddResult,
}

pub(super) const RESHAPINGS: &[Reshaping] = {
    use Step::{AddAlignment, AddResult, AddSize, Rename};
    const fn row(base: &'static str, step: Step) -> Reshaping {
        Reshaping { base, step }
    }
    &[
        row("llvm.lifetime.start", AddSize),
        row("llvm.lifetime.end", AddSize),
        row("llvm.masked.load", AddAlignment { pointer: 0 }),
        row("llvm.masked.gather", AddAlignment { pointer: 0 }),
        row("llvm.masked.store", AddAlignment { pointer: 1 }),
        row("llvm.masked.scatter", AddAlignment { pointer: 1 }),
        row("llvm.coro.end", AddResult),
        row("llvm.stepvector", Rename("llvm.experimental.stepvector")),
        row(
            "llvm.vector.partial.reduce.add",
            Rename("llvm.experimental.vector.partial.reduce.add"),
        ),
        row("llvm.vector.reverse", Rename("llvm.experimental.vector.reverse")),
    ]
};

/// Other instructions in place of a call.
///
/// In them, these stand for parts of the call:
///
/// | | |
/// |---|---|
/// | `$0`, `$1`, `$2` | The value of an argument |
/// | `$T`, `$R` | The type of the first argument, and of the result |
/// | `$C` | The type that comparing two `$T` gives |
/// | `$S` | The suffixes of the name, such as `.f32` |
/// | `$B` | The bundles |
/// | `$L` | The result that was [added](Step::AddResult) last |
/// | `%a` to `%z` | New values |
///
/// The last instruction gives the result.
pub(super) struct Expansion {
    pub(super) base: &'static str,
    /// The type that the intrinsic must have, in the notation of the tables of intrinsics.
    pub(super) prototype: &'static str,
    pub(super) condition: Condition,
    pub(super) instructions: &'static [&'static str],
    /// The functions that those call.
    pub(super) declarations: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Condition {
    Always,
    /// The system's C library has the function, as the code generator assumes of the intrinsic.
    HasMathLibrary,
    /// The last argument is a number from `least` on, and less than `least` more than the lanes.
    LaneCount {
        least: u64,
    },
}

const fn always(
    base: &'static str,
    prototype: &'static str,
    instructions: &'static [&'static str],
    declarations: &'static [&'static str],
) -> Expansion {
    Expansion { base, prototype, condition: Condition::Always, instructions, declarations }
}

/// `minimumnum` or `maximumnum`. The first is chosen if it `$beats` the second, if the second is a
/// NaN, or if both are zeros and it has the class `$zero`.
macro_rules! extremum {
    ($base:literal, $beats:literal, $zero:literal) => {
        always(
            $base,
            "$0 ($0, $0)",
            &[
                concat!("%a = fcmp ", $beats, " $T $0, $1"),
                "%b = fcmp uno $T $1, $1",
                "%c = fcmp oeq $T $0, $1",
                concat!("%d = call $C @llvm.is.fpclass$S($T $0, i32 ", $zero, ")"),
                "%e = and $C %c, %d",
                "%f = or $C %a, %b",
                "%g = or $C %e, %f",
                "select $C %g, $T $0, $T $1",
            ],
            &["$C @llvm.is.fpclass$S($T, i32)"],
        )
    };
}

macro_rules! arc_tangent {
    ($ty:literal, $function:literal) => {
        Expansion {
            base: "llvm.atan2",
            prototype: concat!($ty, " (", $ty, ", ", $ty, ")"),
            condition: Condition::HasMathLibrary,
            instructions: &[concat!("call $T @", $function, "($T $0, $T $1) nounwind$B")],
            declarations: &[concat!("$T @", $function, "($T, $T)")],
        }
    };
}

macro_rules! splice {
    ($base:literal, $least:literal, $sign:literal) => {
        Expansion {
            base: $base,
            prototype: "$0 ($0, $0, i32)",
            condition: Condition::LaneCount { least: $least },
            instructions: &[concat!(
                "call $T @llvm.vector.splice$S($T $0, $T $1, i32 ",
                $sign,
                "$2)"
            )],
            declarations: &["$T @llvm.vector.splice$S($T, $T, i32)"],
        }
    };
}

/// The result of the older `llvm.coro.end` says whether the coroutine has been resumed.
macro_rules! end_of_coroutine {
    ($prototype:literal, $results:literal) => {
        always(
            "llvm.coro.end",
            $prototype,
            &[
                concat!("call void @llvm.coro.end(ptr $0, i1 $1, token ", $results, ")$B"),
                "%a = call i1 @llvm.coro.is_in_ramp()",
                "xor i1 %a, true",
            ],
            &["void @llvm.coro.end(ptr, i1, token)", "i1 @llvm.coro.is_in_ramp()"],
        )
    };
}

pub(super) const EXPANSIONS: &[Expansion] = &[
    // Hints: one keeps a variable visible to a debugger, the other lets a frame be elided.
    always("llvm.fake.use", "void (...)", &[], &[]),
    always("llvm.coro.dead", "void (ptr)", &[], &[]),
    always("llvm.coro.is_in_ramp", "i1 ()", &["xor i1 $L, true"], &[]),
    end_of_coroutine!("i1 (ptr, i1)", "none"),
    end_of_coroutine!("i1 (ptr, i1, token)", "$2"),
    always(
        "llvm.sincos",
        "{ $0, $0 } ($0)",
        &[
            "%a = call $T @llvm.sin$S($T $0)",
            "%b = call $T @llvm.cos$S($T $0)",
            "%c = insertvalue $R poison, $T %a, 0",
            "insertvalue $R %c, $T %b, 1",
        ],
        &["$T @llvm.sin$S($T)", "$T @llvm.cos$S($T)"],
    ),
    // An infinity has no fraction, and a fraction has the sign of the whole even if it is zero.
    always(
        "llvm.modf",
        "{ $0, $0 } ($0)",
        &[
            "%a = call $T @llvm.trunc$S($T $0)",
            "%b = fsub $T $0, %a",
            "%c = fcmp oeq $T $0, %a",
            "%d = select $C %c, $T zeroinitializer, $T %b",
            "%e = call $T @llvm.copysign$S($T %d, $T $0)",
            "%f = insertvalue $R poison, $T %e, 0",
            "insertvalue $R %f, $T %a, 1",
        ],
        &["$T @llvm.trunc$S($T)", "$T @llvm.copysign$S($T, $T)"],
    ),
    extremum!("llvm.minimumnum", "olt", "32"),
    extremum!("llvm.maximumnum", "ogt", "64"),
    arc_tangent!("float", "atan2f"),
    arc_tangent!("double", "atan2"),
    arc_tangent!("x86_fp80", "atan2l"),
    splice!("llvm.vector.splice.left", 0, ""),
    splice!("llvm.vector.splice.right", 1, "-"),
];
