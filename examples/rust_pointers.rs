//! The attributes that rustc gives a parameter of type `&T`, `&mut T` or `Box<T>` when it optimises.

use irattr::{Align, Attr, AttrBuilder, CaptureParts, Captures, Error};

#[derive(Clone, Copy, PartialEq)]
enum Pointer {
    Shared,
    Mutable,
    /// With the global allocator.
    Box,
}

/// What matters of `T`.
#[derive(Clone, Copy)]
struct Pointee {
    size: u64,
    align: u64,
    /// It holds no `UnsafeCell`.
    is_freeze: bool,
    /// It holds no `PhantomPinned`, so nothing in it points to itself.
    is_unpin: bool,
}

fn parameter(pointer: Pointer, pointee: Pointee) -> Result<AttrBuilder, Error> {
    let align = Attr::align(Align::from_bytes(pointee.align)?);
    let mut attrs = AttrBuilder::from([Attr::NO_UNDEF, align]);

    // Otherwise other pointers may write to the memory, and even free it, during the call.
    let is_exclusive =
        if pointer == Pointer::Shared { pointee.is_freeze } else { pointee.is_unpin };
    if is_exclusive {
        attrs.add(Attr::NO_ALIAS);
    }
    if is_exclusive && pointer == Pointer::Shared {
        let parts = CaptureParts::ADDRESS | CaptureParts::READ_PROVENANCE;
        attrs.add(Attr::READ_ONLY).add(Attr::captures(Captures::new(parts)));
    }

    // The bytes must stay for the whole call, and the callee may free a box.
    if is_exclusive && pointer != Pointer::Box && pointee.size > 0 {
        attrs.add(Attr::dereferenceable(pointee.size)?);
    } else {
        attrs.add(Attr::NON_NULL);
    }
    Ok(attrs)
}

const PLAIN: Pointee = Pointee { size: 16, align: 8, is_freeze: true, is_unpin: true };

/// Each type in Rust, and its sets.
fn table() -> Result<Vec<(String, AttrBuilder)>, Error> {
    let pointees = [
        ("[u64; 2]", PLAIN),
        ("[u32; 0]", Pointee { size: 0, align: 4, ..PLAIN }),
        ("std::cell::Cell<[u64; 2]>", Pointee { is_freeze: false, ..PLAIN }),
        ("([u64; 2], std::marker::PhantomPinned)", Pointee { is_unpin: false, ..PLAIN }),
    ];
    let mut rows = Vec::new();
    for (name, pointee) in pointees {
        rows.push((format!("&{name}"), parameter(Pointer::Shared, pointee)?));
        rows.push((format!("&mut {name}"), parameter(Pointer::Mutable, pointee)?));
        rows.push((format!("Box<{name}>"), parameter(Pointer::Box, pointee)?));
    }
    Ok(rows)
}

fn main() -> Result<(), Error> {
    table()?.iter().for_each(|(name, attrs)| println!("{name}: {attrs}"));
    Ok(())
}

#[test]
#[ignore = "needs rustc 1.95"]
fn rustc_gives_the_same_sets() -> Result<(), Box<dyn std::error::Error>> {
    let (rows, file) = (table()?, tempfile::NamedTempFile::new()?);
    let params = Vec::from_iter(rows.iter().map(|(name, _)| format!("_: {name}"))).join(", ");
    std::fs::write(&file, format!("#[no_mangle] pub fn takes({params}) {{}}"))?;
    // Without the passes, which would infer more from the empty body.
    let options = "-O -Cno-prepopulate-passes --crate-type=lib --crate-name=c --emit=llvm-ir -o -";
    let rustc =
        std::process::Command::new("rustc").args(options.split(' ')).arg(file.path()).output()?;

    let modules = irattr::module::Reader::new().read(&irattr::Context::new(), &rustc.stdout)?;
    let takes = modules[0].functions().iter().find(|function| function.name() == "@takes").unwrap();
    for (index, (name, ours)) in (0..).zip(rows) {
        let theirs = takes.attrs().get(irattr::Place::Param(index));
        assert_eq!(ours.to_string(), theirs.as_str(), "{name}");
    }
    Ok(())
}
