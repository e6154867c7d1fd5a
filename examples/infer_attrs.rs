//! Infers `nounwind`, `memory`, `nonnull` and `align` over a call graph, to a fixpoint.
//!
//! The pass knows its own IR and nothing about how attributes combine: `CallSite` says what holds
//! at a call, `intersect` what holds on every path, and `strengthen` whether anything was learnt.

use irattr::reason::{CallSite, Null};
use irattr::rules::intersect;
use irattr::{
    Access, Align, Attr, AttrBuilder, AttrList, Context, Error, Kind, MemoryEffects,
    MemoryLocation, Place,
};

/// A pointer.
#[derive(Clone, Copy)]
enum Value {
    /// The address of a global variable with this alignment.
    Global(Align),
    Param(u32),
    /// The result of the function's call with this number.
    Result(usize),
}

struct Call {
    callee: usize,
    args: Vec<Value>,
    attrs: AttrList,
}

#[derive(Default)]
struct Body {
    calls: Vec<Call>,
    loads_and_stores: Vec<(Value, Access)>,
    returns: Vec<Value>,
}

struct Function {
    name: &'static str,
    attrs: AttrList,
    body: Option<Body>,
}

fn site<'a>(program: &'a [Function], caller: &Function, call: &'a Call) -> CallSite<'a> {
    let null = Null::within(caller.attrs.get(Place::Function), 0);
    CallSite::new(&call.attrs).with_callee(&program[call.callee].attrs).with_null(null)
}

/// What `access` through `pointer` amounts to, seen from outside the function.
fn effects_through(pointer: Value, access: Access) -> MemoryEffects {
    match pointer {
        Value::Param(_) => MemoryEffects::only(MemoryLocation::ARG, access),
        Value::Global(_) => MemoryEffects::new(access).with(MemoryLocation::ARG, Access::NONE),
        Value::Result(_) => MemoryEffects::new(access),
    }
}

fn function_facts(program: &[Function], function: &Function, body: &Body) -> AttrBuilder {
    let (mut effects, mut may_unwind) = (MemoryEffects::NONE, false);
    for &(pointer, access) in &body.loads_and_stores {
        effects |= effects_through(pointer, access);
    }
    for call in &body.calls {
        let site = site(program, function, call);
        may_unwind |= !site.has(Place::Function, Kind::NO_UNWIND);
        // The callee's arguments are not ours, so each is traced to where it came from. Memory
        // that it reaches in other ways may be behind one of our arguments too.
        let elsewhere = site.memory().access(MemoryLocation::OTHER);
        effects |= site.memory().with(MemoryLocation::ARG, elsewhere);
        for (n, &pointer) in (0..).zip(&call.args) {
            effects |= effects_through(pointer, site.access(n));
        }
    }
    (!may_unwind).then_some(Attr::NO_UNWIND).into_iter().chain([Attr::memory(effects)]).collect()
}

fn result_facts(
    program: &[Function],
    function: &Function,
    body: &Body,
) -> Result<AttrBuilder, Error> {
    const WANTED: [Kind; 2] = [Kind::NON_NULL, Kind::ALIGN];
    let mut paths = body.returns.iter().map(|&value| -> AttrBuilder {
        let known = match value {
            Value::Global(align) => [Some(Attr::NON_NULL), Some(Attr::align(align))],
            Value::Param(n) => WANTED.map(|kind| function.attrs.get(Place::Param(n)).get(kind)),
            Value::Result(n) => {
                WANTED.map(|kind| site(program, function, &body.calls[n]).get(Place::Return, kind))
            }
        };
        known.into_iter().flatten().collect()
    });
    let first = paths.next().unwrap_or_default();
    Ok(paths.try_fold(first, |common, path| intersect(&common, &path))?)
}

/// Returns the number of rounds in which something was learnt.
fn infer(ctx: &Context, program: &mut [Function]) -> Result<usize, Error> {
    let mut round = 0;
    loop {
        let mut changed = false;
        for n in 0..program.len() {
            let function = &program[n];
            let Some(body) = &function.body else { continue };
            let facts = [
                (Place::Function, function_facts(program, function, body)),
                (Place::Return, result_facts(program, function, body)?),
            ];
            for (place, facts) in facts {
                changed |= program[n].attrs.strengthen_all(ctx, place, &facts)?;
            }
        }
        if !changed {
            return Ok(round);
        }
        round += 1;
    }
}

/// Callers come before their callees, so that facts take several rounds to reach them.
fn program(ctx: &Context) -> Result<Vec<Function>, Error> {
    let function = |name, sets: &[(Place, &str)], body| {
        let mut attrs = AttrList::new();
        for &(place, text) in sets {
            attrs.set(ctx, place, ctx.parse(place, text)?);
        }
        Ok::<_, Error>(Function { name, attrs, body })
    };
    let forward = |callee, arg| Body {
        calls: vec![Call { callee, args: vec![arg], attrs: AttrList::new() }],
        returns: vec![Value::Result(0)],
        ..Body::default()
    };
    let (table, param) = (Value::Global(Align::from_bytes(8)?), Value::Param(0));
    let find_or_table = Body {
        loads_and_stores: vec![(param, Access::WRITE)],
        returns: vec![Value::Result(0), table],
        ..forward(3, param)
    };
    let find = [
        (Place::Function, "nounwind memory(argmem: read)"),
        (Place::Return, "align 16 dereferenceable(32)"),
    ];
    Ok(vec![
        function("in_table", &[], Some(forward(1, table)))?,
        function("wrapper", &[(Place::Return, "align 64")], Some(forward(2, param)))?,
        function("find_or_table", &[], Some(find_or_table))?,
        function("find", &find, None)?,
        function("log", &[], Some(forward(5, param)))?,
        function("unknown", &[], None)?,
    ])
}

fn describe(function: &Function) -> String {
    let [result, whole] = [Place::Return, Place::Function].map(|place| function.attrs.get(place));
    format!("{}: [{result}] [{whole}]", function.name)
}

fn main() -> Result<(), Error> {
    let ctx = Context::new();
    let mut program = program(&ctx)?;
    println!("{} rounds", infer(&ctx, &mut program)?);
    program.iter().for_each(|function| println!("{}", describe(function)));
    Ok(())
}

#[test]
fn facts_reach_every_caller_and_the_better_one_stays() -> Result<(), Error> {
    let ctx = Context::new();
    let mut program = program(&ctx)?;
    assert_eq!(infer(&ctx, &mut program)?, 3);
    let expected = [
        "in_table: [nonnull align 64] [nounwind memory(readwrite, argmem: none)]",
        "wrapper: [nonnull align 64] [nounwind memory(argmem: readwrite)]",
        "find_or_table: [nonnull align 8] [nounwind memory(argmem: readwrite)]",
        "find: [align 16 dereferenceable(32)] [nounwind memory(argmem: read)]",
        "log: [] []",
        "unknown: [] []",
    ];
    assert_eq!(Vec::from_iter(program.iter().map(describe)), expected);
    assert_eq!(infer(&ctx, &mut program)?, 0);
    Ok(())
}
