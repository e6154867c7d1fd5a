//! Puts attributes on a function of a real LLVM through its C API, and reads them back.
//!
//! ```text
//! cargo run --example llvm_c_api -- 14 libLLVM-14.so.1
//! ```
//!
//! `glue.rs` is the part to copy. The rest loads the library and makes a function to work on.

mod ffi;
mod glue;
#[cfg(test)]
mod tests;

use std::error::Error;
use std::ffi::CStr;
use std::fmt::Write;

use ffi::{Llvm, Ref};
use glue::Function;
use irattr::c_api::Bridge;
use irattr::{Attr, AttrBuilder, Place, Release, Type};

type Failure = Box<dyn Error>;

/// A library, and a context in it.
struct Host {
    llvm: Llvm,
    bridge: Bridge,
    context: Ref,
    /// `i64`, the one type that this host's attributes hold.
    int: Ref,
}

// SAFETY, throughout: every handle comes from this host's context, which is never disposed of.
impl Host {
    fn load(release: Release, path: &str) -> Result<Host, Failure> {
        unsafe {
            let llvm = Llvm::load(path)?;
            let kind_for_name =
                |name: &str| llvm.GetEnumAttributeKindForName(name.as_ptr(), name.len());
            let (bridge, context) = (Bridge::new(release, kind_for_name)?, llvm.ContextCreate());
            Ok(Host { int: llvm.Int64TypeInContext(context), llvm, bridge, context })
        }
    }

    fn int(&self) -> Type {
        Type::from_id(self.int as u64)
    }

    /// Declares `i64 @f(ptr)` in a module of its own.
    fn declare(&self) -> Function<'_> {
        let Host { llvm, bridge, context, int } = self;
        unsafe {
            let module = llvm.ModuleCreateWithNameInContext(c"".as_ptr(), *context);
            let ty = llvm.FunctionType(*int, &llvm.PointerType(*int, 0), 1, 0);
            let value = llvm.AddFunction(module, c"f".as_ptr(), ty);
            Function { llvm, bridge, context: *context, value }
        }
    }

    /// LLVM's own text of the function's module.
    fn print(&self, function: &Function<'_>) -> Vec<u8> {
        unsafe {
            let message = self.llvm.PrintModuleToString(self.llvm.GetGlobalParent(function.value));
            let text = CStr::from_ptr(message).to_bytes().to_vec();
            self.llvm.DisposeMessage(message);
            text
        }
    }
}

/// Returns what LLVM made of some attributes, what it gave back, and what was lost either way.
fn demonstrate(host: &Host) -> Result<String, Failure> {
    let mut param: AttrBuilder = "captures(none) initializes((0, 8))".parse()?;
    param.add(Attr::by_val(host.int()));
    let sets = [
        (Place::Function, r#"nounwind willreturn memory(argmem: read) "k"="v""#.parse()?),
        (Place::Return, "noundef range(i64 1, 9)".parse()?),
        (Place::Param(0), param),
    ];
    let (function, mut report) = (host.declare(), String::new());
    for (place, attrs) in &sets {
        for loss in unsafe { function.write(*place, attrs) }? {
            writeln!(report, "lost: {loss}")?;
        }
    }
    for line in String::from_utf8(host.print(&function))?.lines() {
        if line.starts_with("declare") || line.starts_with("attributes") {
            writeln!(report, "LLVM: {line}")?;
        }
    }
    for (place, _) in sets {
        let imported = unsafe { function.read(place) }?;
        for kind in imported.unread() {
            writeln!(report, "unread: {place}: `{kind}`")?;
        }
        let mut attrs = imported.into_attrs();
        let int: Type = "i64".parse()?;
        attrs.map_types(|ty| if *ty == host.int() { int.clone() } else { ty.clone() });
        writeln!(report, "back: {place}: {attrs}")?;
    }
    Ok(report)
}

fn main() -> Result<(), Failure> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let [major, path] = &args[..] else { return Err("usage: llvm_c_api RELEASE LIBRARY".into()) };
    print!("{}", demonstrate(&Host::load(Release::new(major.parse()?)?, path)?)?);
    Ok(())
}
