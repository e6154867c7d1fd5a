//! Calling the real libraries of LLVM, which are loaded at run time so that the tests link without.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::{LazyLock, Mutex};

use irattr::Release;
use libloading::Library;

use super::llvm::releases_to_try;

/// Any of `LLVMContextRef`, `LLVMValueRef` and so on.
pub(crate) type Ref = *mut c_void;

/// The first whose library is tried.
const OLDEST: u32 = 14;

/// The newest is loaded first, since it brings a C++ library that suits the older ones too.
static LIBRARIES: LazyLock<BTreeMap<Release, Library>> = LazyLock::new(|| {
    let releases = releases_to_try().into_iter().filter(|release| release.major() >= OLDEST);
    // SAFETY: what runs when LLVM is loaded has no preconditions.
    releases
        .rev()
        .map(|release| (release, unsafe { Library::new(file(release)) }.unwrap()))
        .collect()
});

/// The library beside the release's programs, or else the one that the system finds.
fn file(release: Release) -> PathBuf {
    let (major, path) = (release.major(), std::env::var_os("PATH").unwrap());
    let name = PathBuf::from(format!("libLLVM-{major}.so"));
    let programs = std::env::split_paths(&path).flat_map(|directory| {
        ["opt", "clang"].map(|tool| directory.join(format!("{tool}-{major}")))
    });
    let mut beside = programs.filter_map(|program| {
        Some(program.canonicalize().ok()?.parent()?.with_file_name("lib").join(&name))
    });
    beside.find(|file| file.exists()).unwrap_or(name.clone())
}

/// Calls a function of the library, taking its signature from the arguments: `call!(llvm,
/// LLVMCountParams(function) -> u32)`.
macro_rules! call {
    ($llvm:expr, $name:ident($($argument:expr),*) $(-> $result:ty)?) => {{
        let address = $llvm.symbol(stringify!($name));
        assert!(!address.is_null(), stringify!($name));
        type Address = *const std::ffi::c_void;
        // SAFETY: the caller gives the types of `llvm-c`'s headers, and keeps their rules.
        #[allow(unused_unsafe)]
        unsafe {
            std::mem::transmute::<Address, unsafe extern "C" fn($(call!(@any $argument)),*) $(-> $result)?>(address)($($argument),*)
        }
    }};
    (@any $argument:expr) => { _ };
}
pub(crate) use call;

/// A context of one library. It is never freed.
pub(crate) struct LibLlvm {
    pub(crate) release: Release,
    pub(crate) context: Ref,
}

impl LibLlvm {
    /// One for each of the [`releases_to_try`] from `first` on.
    pub(crate) fn all_from(first: u32) -> impl Iterator<Item = LibLlvm> {
        LIBRARIES.keys().copied().filter(move |release| release.major() >= first).map(LibLlvm::new)
    }

    pub(crate) fn new(release: Release) -> LibLlvm {
        let llvm = LibLlvm { release, context: null_mut() };
        LibLlvm { context: call!(llvm, LLVMContextCreate() -> Ref), ..llvm }
    }

    /// The address of a function or variable, or null.
    pub(crate) fn symbol(&self, name: &str) -> *const c_void {
        // SAFETY: only the address is taken.
        let symbol = unsafe { LIBRARIES[&self.release].get::<*const c_void>(name.as_bytes()) };
        symbol.map_or(std::ptr::null(), |symbol| *symbol)
    }

    /// Reads text or bitcode.
    #[track_caller]
    pub(crate) fn parse(&self, module: impl AsRef<[u8]>) -> Ref {
        self.try_parse(module).unwrap_or_else(|message| panic!("{}: {message}", self.release))
    }

    fn try_parse(&self, module: impl AsRef<[u8]>) -> Result<Ref, String> {
        let (start, length, name) = (module.as_ref().as_ptr(), module.as_ref().len(), c"".as_ptr());
        let buffer =
            call!(self, LLVMCreateMemoryBufferWithMemoryRangeCopy(start, length, name) -> Ref);
        let (mut parsed, mut message): (Ref, *mut c_char) = (null_mut(), null_mut());
        let failed = call!(self, LLVMParseIRInContext(self.context, buffer, &raw mut parsed, &raw mut message) -> i32);
        if failed == 0 { Ok(parsed) } else { Err(self.take(message)) }
    }

    /// Reads and verifies text, and prints it. It is also a failure if LLVM strips the debug
    /// information, or takes an intrinsic for an external function.
    pub(crate) fn load(&self, text: &str) -> Result<String, String> {
        const RETURN_STATUS: u32 = 2;
        let (module, mut message) = (self.try_parse(text)?, null_mut::<c_char>());
        if call!(self, LLVMVerifyModule(module, RETURN_STATUS, &raw mut message) -> i32) != 0 {
            return Err(self.take(message));
        }
        let mut function = call!(self, LLVMGetFirstFunction(module) -> Ref);
        while !function.is_null() {
            // SAFETY: names end in a zero.
            let name = unsafe { CStr::from_ptr(call!(self, LLVMGetValueName(function) -> _)) };
            let is_known = call!(self, LLVMGetIntrinsicID(function) -> u32) != 0;
            if name.to_bytes().starts_with(b"llvm.") && !is_known {
                return Err(format!("{name:?} is an external function"));
            }
            function = call!(self, LLVMGetNextFunction(function) -> Ref);
        }
        let printed = self.print(module);
        if text.contains("!llvm.dbg.cu") && !printed.contains("!llvm.dbg.cu") {
            return Err("the debug information was stripped".to_owned());
        }
        Ok(printed)
    }

    /// Each function of `module`, followed by its calls.
    pub(crate) fn sites(&self, module: Ref) -> Vec<Ref> {
        macro_rules! chain {
            ($owner:expr, $first:ident, $next:ident) => {{
                let present = |item: Ref| (!item.is_null()).then_some(item);
                let first = present(call!(self, $first($owner) -> Ref));
                std::iter::successors(first, move |item| present(call!(self, $next(*item) -> Ref)))
            }};
        }
        // LLVM's numbers for invoke, call and callbr.
        let is_call =
            |it: &Ref| [5, 45, 67].contains(&call!(self, LLVMGetInstructionOpcode(*it) -> u32));
        let mut sites = Vec::new();
        for function in chain!(module, LLVMGetFirstFunction, LLVMGetNextFunction) {
            sites.push(function);
            for block in chain!(function, LLVMGetFirstBasicBlock, LLVMGetNextBasicBlock) {
                sites.extend(
                    chain!(block, LLVMGetFirstInstruction, LLVMGetNextInstruction).filter(is_call),
                );
            }
        }
        sites
    }

    pub(crate) fn print(&self, module: Ref) -> String {
        self.take(call!(self, LLVMPrintModuleToString(module) -> *mut c_char))
    }

    /// What `opt -S -passes=PASSES` prints, except that nothing is verified.
    pub(crate) fn run_passes(&self, passes: &CStr, module: impl AsRef<[u8]>) -> String {
        self.run_passes_on(null_mut(), passes, module)
    }

    /// The same with the back end for `triple`, by its name in LLVM. `None` if it was left out.
    pub(crate) fn run_passes_for(
        &self,
        [back_end, triple]: [&str; 2],
        passes: &CStr,
        module: &str,
    ) -> Option<String> {
        static REGISTRY: Mutex<()> = Mutex::new(());
        let _alone = REGISTRY.lock();
        for part in ["TargetInfo", "Target", "TargetMC"] {
            let name = format!("LLVMInitialize{back_end}{part}");
            // SAFETY: each of these takes and returns nothing, and no other thread runs one.
            unsafe { LIBRARIES[&self.release].get::<extern "C" fn()>(name.as_bytes()).ok()?() };
        }
        let (name, none, mut target) =
            (CString::new(triple).unwrap(), c"".as_ptr(), null_mut::<c_void>());
        call!(self, LLVMGetTargetFromTriple(name.as_ptr(), &raw mut target, null_mut::<c_void>()) -> i32);
        let default_level = 2;
        let machine = call!(self, LLVMCreateTargetMachine(target, name.as_ptr(), none, none, default_level, 0, 0) -> Ref);
        let after =
            self.run_passes_on(machine, passes, format!("target triple = \"{triple}\"\n{module}"));
        call!(self, LLVMDisposeTargetMachine(machine));
        Some(after)
    }

    fn run_passes_on(&self, machine: Ref, passes: &CStr, module: impl AsRef<[u8]>) -> String {
        let module = self.parse(module);
        let options = call!(self, LLVMCreatePassBuilderOptions() -> Ref);
        let error = call!(self, LLVMRunPasses(module, passes.as_ptr(), machine, options) -> Ref);
        assert!(error.is_null(), "{passes:?} failed");
        self.print(module)
    }

    pub(crate) fn take(&self, message: *mut c_char) -> String {
        // SAFETY: LLVM's messages end in a zero.
        let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into_owned();
        call!(self, LLVMDisposeMessage(message));
        text
    }
}
