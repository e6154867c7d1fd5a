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
    ("get", "`list.attr(place, kind)`"),
    ("memory", "`list.memory()`"),
    ("has_string", "`list.has_string(Function, key)`"),
    ("get_string", "`list.get(place).string_bytes(key)`"),
    ("find", "`list.find(kind)`"),
    ("dereferenceable", "`list.get(place).dereferenceable()`"),
    ("alignment", "`list.alignment(place)`"),
    ("add", "`list.add(ctx, place, attr)`"),
    ("remove", "`list.remove(ctx, place, kind)`"),
];

/// So many calls are timed together. They fit the processor's first cache, or fetching them would
/// take longer than answering, and an interruption spoils few.
const STRETCH: usize = 1024;

/// One question's calls, and the least nanoseconds that each stretch of them has taken.
pub(crate) struct Replay<'r> {
    question: &'static str,
    recording: &'r Recording<'r>,
    pub(crate) calls: &'r [Call],
    least: Vec<f64>,
    /// Of the last round of edits.
    results: Vec<AttrList>,
}

impl<'r> Replay<'r> {
    pub(crate) fn new(question: &'static str, recording: &'r Recording<'r>) -> Option<Replay<'r>> {
        let calls = recording.calls.get(question)?;
        let least = vec![f64::INFINITY; calls.len().div_ceil(STRETCH)];
        Some(Replay { question, recording, calls, least, results: Vec::new() })
    }

    /// Asks every call once more. The cost is the least so far, for all calls together.
    pub(crate) fn round(&mut self) -> Sample {
        let Recording { ctx, keys, attrs, .. } = self.recording;
        let key = |call: &Call| keys[call.operand.index as usize];
        let reads = MemoryEffects::new(Access::READ);
        match self.question {
            "has_fn" => self.time(|call| call.list.has(Place::Function, call.operand.kind)),
            "has" => self.time(|call| call.list.has(call.place, call.operand.kind)),
            "get" => self.time(
                #[inline(always)]
                |call| call.list.attr(call.place, call.operand.kind).is_some(),
            ),
            "memory" => self.time(|call| reads.contains(call.list.memory())),
            "has_string" => self.time(|call| call.list.has_string(Place::Function, key(call))),
            "get_string" => {
                self.time(|call| call.list.get(call.place).string_bytes(key(call)).is_some())
            }
            "find" => self.time(|call| call.list.find(call.operand.kind).is_some()),
            "dereferenceable" => {
                self.time(|call| call.list.get(call.place).dereferenceable().unwrap_or(0))
            }
            "alignment" => {
                self.time(|call| call.list.alignment(call.place).map_or(1, Align::bytes))
            }
            "add" => self.time_edit(|list, call| {
                list.add(ctx, call.place, attrs[call.operand.index as usize].clone());
            }),
            "remove" => {
                self.time_edit(|list, call| list.remove(ctx, call.place, call.operand.kind))
            }
            question => panic!("there is no question `{question}`"),
        }
    }

    /// Each edit has a handle of its own, as an instruction does. From the second round on its result
    /// exists already, as it does in LLVM, which frees nothing.
    fn time_edit(&mut self, edit: impl Fn(&mut AttrList, &Call)) -> Sample {
        let mut lists = Vec::from_iter(self.calls.iter().map(|call| call.list.clone()));
        let mut handles = lists.iter_mut();
        let sample = self.time(|call| {
            let list = handles.next().unwrap();
            edit(list, call);
            !AttrList::ptr_eq(list, &call.list)
        });
        self.results = lists;
        sample
    }

    // Never inlined, so that profilers can tell the questions apart.
    #[inline(never)]
    fn time<T: Into<u64>>(&mut self, mut ask: impl FnMut(&Call) -> T) -> Sample {
        let mut checksum = 0;
        for (stretch, least) in self.calls.chunks(STRETCH).zip(&mut self.least) {
            // A pass has its operands at hand, so fetching them from the trace is not timed.
            stretch.iter().for_each(|call| _ = black_box((call.place, call.operand.kind)));
            let start = Instant::now();
            // Four at a time, as in `llvm.cpp`, or the loop would be a fifth of what is timed.
            let (fours, rest) = black_box(stretch).as_chunks();
            let mut sum = 0;
            for [a, b, c, d] in fours {
                sum += ask(a).into() + ask(b).into() + ask(c).into() + ask(d).into();
            }
            checksum += black_box(rest.iter().fold(sum, |sum, call| sum + ask(call).into()));
            *least = least.min(start.elapsed().as_nanos() as f64);
        }
        Sample { cost: self.least.iter().sum(), checksum }
    }
}
