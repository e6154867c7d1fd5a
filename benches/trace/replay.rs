//! Each question, asked as a user of irattr would. `llvm.cpp` does the same on LLVM.

use std::hint::black_box;
use std::time::Instant;

use irattr::{Access, Align, AttrList, MemoryEffects, Place};

use crate::recording::{Call, Recording};
use crate::support::peer::Sample;

/// With the call of ours that answers it.
pub(crate) const QUESTIONS: [(&str, &str); 11] = [
    ("has_fn", "`list.has(Function, kind)`"),
    ("has", "`list.has(place, kind)`"),
    ("get", "`list.get(place).get(kind)`"),
    ("memory", "`list.memory()`"),
    ("has_string", "`list.has_string(Function, key)`"),
    ("get_string", "`list.get(place).string_bytes(key)`"),
    ("find", "`list.find(kind)`"),
    ("dereferenceable", "`list.get(place).dereferenceable()`"),
    ("alignment", "`list.alignment(place)`"),
    ("add", "`list.add(ctx, place, attr)`"),
    ("remove", "`list.remove(ctx, place, kind)`"),
];

/// So many calls are timed together. They fit the processor's cache, and an interruption spoils few.
const STRETCH: usize = 4096;

/// One question's calls, and the least nanoseconds that each stretch of them has taken.
pub(crate) struct Replay<'r> {
    question: &'static str,
    recording: &'r Recording<'r>,
    pub(crate) calls: &'r [Call<'r>],
    least: Vec<f64>,
}

impl<'r> Replay<'r> {
    pub(crate) fn new(question: &'static str, recording: &'r Recording<'r>) -> Option<Replay<'r>> {
        let calls = recording.calls.get(question)?;
        let least = vec![f64::INFINITY; calls.len().div_ceil(STRETCH)];
        Some(Replay { question, recording, calls, least })
    }

    /// Asks every call once more. The cost is the least so far, for all calls together.
    pub(crate) fn round(&mut self) -> Sample {
        let Recording { ctx, attrs, .. } = self.recording;
        let reads = MemoryEffects::new(Access::READ);
        match self.question {
            "has_fn" => self.time(|call| call.list.has(Place::Function, call.operand.kind)),
            "has" => self.time(|call| call.list.has(call.place, call.operand.kind)),
            "get" => self.time(|call| {
                // The attribute is made, although the sum only needs to know of it.
                call.list.get(call.place).get(call.operand.kind).map(black_box).is_some()
            }),
            "memory" => self.time(|call| reads.contains(call.list.memory())),
            "has_string" => {
                self.time(|call| call.list.has_string(Place::Function, call.operand.key))
            }
            "get_string" => self.time(|call| {
                call.list.get(call.place).string_bytes(call.operand.key).map(black_box).is_some()
            }),
            "find" => self.time(|call| call.list.find(call.operand.kind).is_some()),
            "dereferenceable" => {
                self.time(|call| call.list.get(call.place).dereferenceable().unwrap_or(0))
            }
            "alignment" => {
                self.time(|call| call.list.alignment(call.place).map_or(1, Align::bytes))
            }
            "add" => self.time_edit(|list, call| {
                list.add(ctx, call.place, attrs[call.operand.attr as usize].clone());
            }),
            "remove" => {
                self.time_edit(|list, call| list.remove(ctx, call.place, call.operand.kind))
            }
            question => panic!("there is no question `{question}`"),
        }
    }

    /// The trace's list must stay as it is, so we also pay for a copy of the handle, and its drop.
    fn time_edit(&mut self, edit: impl Fn(&mut AttrList, &Call<'_>)) -> Sample {
        self.time(|call| {
            let mut list = call.list.clone();
            edit(&mut list, call);
            !AttrList::ptr_eq(&list, &call.list)
        })
    }

    // Never inlined, so that profilers can tell the questions apart.
    #[inline(never)]
    fn time<T: Into<u64>>(&mut self, ask: impl Fn(&Call<'_>) -> T) -> Sample {
        let mut checksum = 0;
        for (stretch, least) in self.calls.chunks(STRETCH).zip(&mut self.least) {
            // A pass has its operands at hand, so fetching them from the trace is not timed.
            stretch.iter().for_each(|call| _ = black_box((call.place, call.operand.kind)));
            let start = Instant::now();
            checksum +=
                black_box(black_box(stretch).iter().map(|call| ask(call).into()).sum::<u64>());
            *least = least.min(start.elapsed().as_nanos() as f64);
        }
        Sample { cost: self.least.iter().sum(), checksum }
    }
}
