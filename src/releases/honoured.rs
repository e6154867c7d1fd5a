//! From which release each target obeys the strings that harden code or belong to an ABI.
//!
//! Any release loads any string, and its code generator passes over those that it does not know.
//! The dates are measured by `tests/modules/honoured.rs`. What every release from 5 on obeys needs
//! no row, unless another target came to obey it later.

use alloc::format;
use core::fmt;

use super::route::Route;
use crate::triple::Arch;
use crate::{Attrs, Error, ErrorKind, Kind, Release};

/// What asks for something of the code generator.
#[derive(Clone, Copy)]
pub(crate) enum Request {
    /// A key with any value but one that [means off](OFF).
    Key(&'static str),
    Value(&'static str, &'static str),
    /// An entry of `"target-features"`.
    Feature(&'static str),
    /// Any of the features whose names are this and then the number of a register, from the first
    /// to the last.
    Registers(&'static str, u8, u8),
    /// A kind that came before some targets obeyed it.
    Kind(Kind),
    /// A module flag that is not zero.
    ModuleFlag(&'static str),
    FlagValue(&'static str, &'static str),
}

const OFF: [&[u8]; 4] = [b"0", b"false", b"none", b"skip"];

impl Request {
    pub(super) fn is_in(self, attrs: &Attrs) -> bool {
        match self {
            Request::Key(key) => attrs.string_bytes(key).is_some_and(|value| !OFF.contains(&value)),
            Request::Value(key, value) => attrs.string(key) == Some(value),
            Request::Feature(feature) => has_feature(attrs, feature),
            Request::Registers(start, first, last) => {
                attrs.string("target-features").is_some_and(|list| list.contains(start))
                    && (first..=last).any(|number| has_feature(attrs, &format!("{start}{number}")))
            }
            Request::Kind(kind) => attrs.has(kind),
            Request::ModuleFlag(_) | Request::FlagValue(..) => false,
        }
    }
}

fn has_feature(attrs: &Attrs, feature: &str) -> bool {
    let list = attrs.string("target-features").unwrap_or_default();
    let last = list.rsplit(',').find(|entry| entry.get(1..) == Some(feature));
    last.is_some_and(|entry| entry.starts_with('+'))
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Request::Key(key) => write!(f, "`\"{key}\"`"),
            Request::Value(key, value) => write!(f, "`\"{key}\"=\"{value}\"`"),
            Request::Feature(feature) => write!(f, "the target feature `+{feature}`"),
            Request::Registers(start, first, last) => {
                write!(f, "the target features `+{start}{first}` to `+{start}{last}`")
            }
            Request::Kind(kind) => write!(f, "`{kind}`"),
            Request::ModuleFlag(name) => write!(f, "the module flag `\"{name}\"`"),
            Request::FlagValue(name, value) => {
                write!(f, "the value `\"{value}\"` of the module flag `\"{name}\"`")
            }
        }
    }
}

/// Targets that share a code generator.
struct Family {
    name: &'static str,
    members: &'static [Arch],
}

const AARCH64: Family = Family { name: "AArch64", members: &[Arch::AArch64] };
const ARM: Family = Family { name: "Arm", members: &[Arch::Arm] };
const HEXAGON: Family = Family { name: "Hexagon", members: &[Arch::Hexagon] };
const LOONGARCH: Family =
    Family { name: "LoongArch", members: &[Arch::LoongArch32, Arch::LoongArch64] };
const MIPS: Family = Family { name: "MIPS", members: &[Arch::Mips, Arch::Mips64] };
const POWERPC: Family = Family { name: "PowerPC", members: &[Arch::PowerPc, Arch::PowerPc64] };
const RISCV: Family = Family { name: "RISC-V", members: &[Arch::RiscV32, Arch::RiscV64] };
const S390X: Family = Family { name: "s390x", members: &[Arch::SystemZ] };
const SPARC: Family = Family { name: "SPARC", members: &[Arch::Sparc, Arch::Sparc64] };
const WASM: Family = Family { name: "WebAssembly", members: &[Arch::Wasm32, Arch::Wasm64] };
const X86: Family = Family { name: "x86", members: &[Arch::X86, Arch::X86_64] };

struct Honoured {
    request: Request,
    /// The first release that obeys it, for each target on which any does.
    since: &'static [(Family, Release)],
}

/// Whether `key` says how a function is called, so that a call that has it must agree with its callee.
#[cfg(feature = "module")]
pub(crate) fn binds_calls(key: &[u8]) -> bool {
    const STATES: [&str; 4] = ["in", "inout", "out", "preserves"];
    let key = str::from_utf8(key).unwrap_or_default();
    match key.strip_prefix("aarch64_").and_then(|rest| rest.rsplit_once('_')) {
        Some(("pstate_sm", "compatible" | "enabled") | ("pstate_za", "preserved" | "shared")) => {
            true
        }
        Some((state, "za" | "zt0")) => STATES.contains(&state),
        Some(rest) => rest == ("za_state", "agnostic"),
        None => matches!(key, "no_callee_saved_registers" | "no_caller_saved_registers"),
    }
}

/// Fails if `release` would pass over a request for which `is_made` holds.
pub(crate) fn check(
    route: Route,
    release: Release,
    is_made: impl Fn(Request) -> bool,
) -> Result<(), Error> {
    let is_meant = |family: &Family| match route.arch {
        // Without a triple, code is compiled for the machine at hand.
        None | Some(Arch::Unknown) => matches!(family.members[0], Arch::X86 | Arch::AArch64),
        Some(arch) => family.members.contains(&arch),
    };
    for Honoured { request, since } in HONOURED {
        let is_only_for_others = route.arch.is_none_or(|arch| arch == Arch::Unknown)
            && since.iter().all(|(family, _)| !is_meant(family));
        // Nothing is lost if the writer passed over it too.
        let is_lost = |first: Release| release < first && route.writer.is_none_or(|it| it >= first);
        let lost = since
            .iter()
            .find(|(it, first)| is_lost(*first) && (is_meant(it) || is_only_for_others));
        if let Some((Family { name, .. }, first)) = lost.filter(|_| is_made(*request)) {
            let message = format!(
                "on {name}, {release} ignores {request}, which cannot be lost safely: it needs {first}"
            );
            return Err(Error::of(ErrorKind::Unsupported, message));
        }
    }
    Ok(())
}

macro_rules! honoured {
    ($($request:expr => $($family:ident $major:literal),+;)+) => {{
        use Request::{Feature, FlagValue, Key, ModuleFlag, Registers, Value};
        &[$(Honoured { request: $request, since: &[$(($family, Release::known($major))),+] }),+]
    }};
}

const HONOURED: &[Honoured] = honoured! {
    // The stack and the registers.
    Value("probe-stack", "inline-asm") => X86 11, POWERPC 11, S390X 11, AARCH64 18, RISCV 20, HEXAGON 23, LOONGARCH 23;
    Key("zero-call-used-regs") => X86 15, AARCH64 15, RISCV 23;
    ModuleFlag("stack-protector-guard") => X86 13, AARCH64 13, ARM 14, RISCV 20, POWERPC 20, S390X 23;
    ModuleFlag("stack-protector-guard-symbol") => X86 15;
    ModuleFlag("stack-protector-guard-offset") => X86 13;
    ModuleFlag("stack-protector-guard-reg") => X86 13;
    ModuleFlag("stack-protector-guard-record") => S390X 23;
    ModuleFlag("stack-protector-guard-value-width") => AARCH64 23;
    ModuleFlag("override-stack-alignment") => X86 13, MIPS 13;
    ModuleFlag("probe-stack") => AARCH64 18;
    // Before 17, RISC-V kept this stack in another register.
    Request::Kind(Kind::SHADOW_CALL_STACK) => AARCH64 7, RISCV 17;
    Feature("rop-protect") => POWERPC 13;
    Feature("privileged") => POWERPC 13;

    // Registers that the code must leave alone, or in which it finds the thread's data.
    Registers("reserve-x", 1, 7) => AARCH64 8, RISCV 10;
    Feature("reserve-x8") => RISCV 10;
    Registers("reserve-x", 9, 15) => AARCH64 9, RISCV 10;
    Registers("reserve-x", 16, 17) => RISCV 10;
    Feature("reserve-x18") => AARCH64 5, RISCV 10;
    Feature("reserve-x19") => RISCV 10;
    Feature("reserve-x20") => AARCH64 7, RISCV 10;
    Registers("reserve-x", 21, 28) => AARCH64 9, RISCV 10;
    Feature("reserve-x29") => RISCV 10;
    Feature("reserve-x30") => AARCH64 11, RISCV 10;
    Feature("reserve-x31") => RISCV 10;
    Feature("reserve-lr-for-ra") => AARCH64 19;
    Registers("call-saved-x", 8, 18) => AARCH64 8;
    Registers("reserve-g", 1, 7) => SPARC 18;
    Registers("reserve-i", 0, 5) => SPARC 18;
    Registers("reserve-l", 0, 7) => SPARC 18;
    Registers("reserve-o", 0, 5) => SPARC 18;
    Registers("reserved-r", 6, 18) => HEXAGON 23;
    Feature("reserved-r19") => HEXAGON 7;
    Registers("reserved-r", 20, 28) => HEXAGON 23;
    Feature("reserve-r8") => X86 23;
    Feature("reserve-r9") => ARM 5, X86 23;
    Registers("reserve-r", 10, 31) => X86 23;
    Feature("reserve-edi") => X86 23;
    Registers("tpidr-el", 1, 3) => AARCH64 9;
    Feature("tpidrro-el0") => AARCH64 17;
    Feature("read-tp-tpidrprw") => ARM 17;
    Feature("read-tp-tpidrurw") => ARM 17;

    // Memory, and faults of processors.
    Feature("execute-only") => ARM 5, AARCH64 21;
    Feature("secure-plt") => POWERPC 7;
    Feature("strict-align") => AARCH64 5, ARM 5, MIPS 19;
    Feature("tagged-globals") => AARCH64 10, X86 14, RISCV 16;
    Feature("unaligned-symbols") => S390X 19;
    Feature("fix-cortex-a53-835769") => AARCH64 14;
    Feature("fix-cortex-a57-aes-1742098") => ARM 15;
    Feature("fix-r5900") => MIPS 23;
    Feature("fix-tn0009") => SPARC 20;
    Feature("fix-tn0010") => SPARC 20;
    Feature("fix-tn0011") => SPARC 20;
    Feature("fix-tn0012") => SPARC 20;
    Feature("fix-tn0013") => SPARC 20;

    // Control flow.
    Key("branch-target-enforcement") => AARCH64 8, ARM 14;
    Key("sign-return-address") => AARCH64 8, ARM 14;
    Key("branch-protection-pauth-lr") => AARCH64 18;
    Key("ptrauth-auth-traps") => AARCH64 19;
    Key("ptrauth-calls") => AARCH64 19;
    Key("ptrauth-indirect-gotos") => AARCH64 19;
    Key("ptrauth-returns") => AARCH64 19;
    Key("aarch64-jump-table-hardening") => AARCH64 19;
    Key("hw-shadow-stack") => RISCV 20;
    Feature("experimental-zicfilp") => RISCV 20;
    ModuleFlag("cf-protection-branch") => X86 7, RISCV 20;
    ModuleFlag("cf-protection-return") => X86 7, RISCV 21;
    ModuleFlag("indirect_branch_cs_prefix") => X86 16;
    ModuleFlag("cfguard") => X86 10, AARCH64 10, ARM 10;
    ModuleFlag("cfguard-mechanism") => X86 23, AARCH64 23, ARM 23;
    ModuleFlag("ehcontguard") => X86 13, AARCH64 13;
    ModuleFlag("guarded-control-stack") => AARCH64 18;
    ModuleFlag("kcfi") => X86 16, AARCH64 16, RISCV 17, ARM 22, HEXAGON 23;
    // These two give the type of the functions that a pass adds, such as a sanitizer's constructor.
    FlagValue("kcfi-hash", "FNV-1a") => X86 22, AARCH64 22, ARM 22, RISCV 22;
    ModuleFlag("cfi-normalize-integers") => X86 19, AARCH64 19, ARM 19, RISCV 19;
    ModuleFlag("kcfi-arity") => X86 21;
    ModuleFlag("ptrauth-elf-got") => AARCH64 20;
    ModuleFlag("ptrauth-init-fini") => AARCH64 23;
    ModuleFlag("aarch64-elf-pauthabi-version") => AARCH64 19;
    ModuleFlag("ptrauth-sign-personality") => AARCH64 20;

    // Speculation.
    Feature("retpoline") => X86 6;
    Feature("retpoline-external-thunk") => X86 6;
    Feature("retpoline-indirect-branches") => X86 8;
    Feature("retpoline-indirect-calls") => X86 8;
    Feature("lvi-cfi") => X86 11;
    Feature("lvi-load-hardening") => X86 11;
    Feature("seses") => X86 11;
    Feature("harden-sls-blr") => AARCH64 11, ARM 12;
    Feature("harden-sls-retbr") => AARCH64 11, ARM 12;
    Feature("harden-sls-ijmp") => X86 15;
    Feature("harden-sls-ret") => X86 15;
    Feature("use-indirect-jump-hazard") => MIPS 6;
    ModuleFlag("import-call-optimization") => X86 21;

    // How a function is entered, called and left.
    Key("aarch64_pstate_sm_body") => AARCH64 16;
    Key("aarch64_pstate_sm_compatible") => AARCH64 16;
    Key("aarch64_pstate_sm_enabled") => AARCH64 16;
    Key("aarch64_pstate_za_new") => AARCH64 16;
    Key("aarch64_pstate_za_shared") => AARCH64 16;
    Key("aarch64_new_zt0") => AARCH64 18;
    Key("aarch64_in_zt0") => AARCH64 18;
    Key("aarch64_out_zt0") => AARCH64 18;
    Key("aarch64_inout_zt0") => AARCH64 18;
    Key("aarch64_preserves_zt0") => AARCH64 18;
    Key("aarch64_new_za") => AARCH64 19;
    Key("aarch64_in_za") => AARCH64 19;
    Key("aarch64_out_za") => AARCH64 19;
    Key("aarch64_inout_za") => AARCH64 19;
    Key("aarch64_preserves_za") => AARCH64 19;
    Key("aarch64_za_state_agnostic") => AARCH64 20;
    Key("cmse_nonsecure_call") => ARM 11;
    Key("cmse_nonsecure_entry") => ARM 11;
    Feature("fix-cmse-cve-2021-35465") => ARM 14;
    Key("save-fp") => ARM 21;
    Value("interrupt", "qci-nest") => RISCV 21;
    Value("interrupt", "qci-nonest") => RISCV 21;
    Value("interrupt", "SiFive-CLIC-preemptible") => RISCV 21;
    Value("interrupt", "SiFive-CLIC-stack-swap") => RISCV 21;
    Value("interrupt", "SiFive-CLIC-preemptible-stack-swap") => RISCV 21;
    Value("interrupt", "rnmi") => RISCV 22;
    Key("no_callee_saved_registers") => X86 13;
    Key("no-stack-arg-probe") => X86 7, AARCH64 7, ARM 7;
    Key("long-call") => MIPS 6;
    Key("indirect-tls-seg-refs") => X86 8;
    Key("packed-stack") => S390X 10;
    Key("use-soft-float") => S390X 11;
    Feature("backchain") => S390X 18;
    Feature("aapcs-frame-chain") => ARM 15;
    Key("save-reg-params") => POWERPC 20;
    ModuleFlag("winx64-eh-unwindv2") => X86 21;
    ModuleFlag("winx64-eh-unwind") => X86 23;
    // Without it, a hardware fault passes by the handlers and destructors around it.
    ModuleFlag("eh-asynch") => X86 17, AARCH64 17;

    // What a loader, a tracer or a live patch relies on.
    Key("fentry-call") => S390X 10;
    Key("mnop-mcount") => S390X 10;
    Key("mrecord-mcount") => S390X 10;
    Key("patchable-function-entry") => X86 10, AARCH64 10, RISCV 13, LOONGARCH 17, POWERPC 19, S390X 22;
    Key("patchable-function-prefix") => X86 10, AARCH64 10, POWERPC 10, RISCV 13, LOONGARCH 17, S390X 22;
    Key("patchable-function-entry-section") => X86 21, AARCH64 21, POWERPC 21, RISCV 21, LOONGARCH 21;
    Key("marked_for_windows_hot_patching") => X86 21, AARCH64 21;
    Key("loader-replaceable") => X86 21, AARCH64 21;
    ModuleFlag("ms-kernel") => X86 16, AARCH64 16;
    Key("wasm-import-module") => WASM 7;
    Key("wasm-import-name") => WASM 8;
    Key("wasm-export-name") => WASM 10;
};
