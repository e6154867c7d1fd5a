//! Takes every attribute off a module, puts it back, and checks that LLVM's text is what it was.
//!
//! ```text
//! cargo run --manifest-path examples/llvm_sys/Cargo.toml --example round_trip -- samples/inventory.bc
//! ```

use std::error::Error;

use irattr::llvm_c::Llvm;
use irattr::{AttrList, Context};
use irattr_llvm_sys_host::glue;
use irattr_llvm_sys_host::module::Module;

/// Returns the lists that made the trip.
fn round_trip(bytes: &[u8]) -> Result<Vec<AttrList>, Box<dyn Error>> {
    let (ctx, module) = (Context::new(), Module::parse(bytes)?);
    // SAFETY: the module, which owns the context, is dropped last.
    let mut llvm = unsafe { Llvm::linked(module.context()) }?;
    let before = module.print();

    let lists = glue::read(&mut llvm, &ctx, &module)?;
    glue::write(&mut llvm, &module, &vec![AttrList::new(); lists.len()])?;
    assert!(glue::read(&mut llvm, &ctx, &module)?.iter().all(AttrList::is_empty));
    let losses = glue::write(&mut llvm, &module, &lists)?;

    if !losses.is_empty() || module.print() != before {
        return Err(format!("the module has changed, with the losses {losses:?}").into());
    }
    Ok(lists)
}

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args().skip(1) {
        let lists = round_trip(&std::fs::read(&path)?)?;
        let count: usize = lists.iter().flat_map(AttrList::iter).map(|(_, set)| set.len()).sum();
        println!("{path}: {count} attributes of {} functions and calls are unchanged", lists.len());
    }
    Ok(())
}

#[test]
fn a_real_module_is_unchanged() {
    let lists = round_trip(include_bytes!("../../../samples/inventory.bc")).unwrap();
    for kind in [irattr::Kind::INITIALIZES, irattr::Kind::BY_VAL] {
        assert!(lists.iter().any(|list| list.find(kind).is_some()), "{kind}");
    }
}
