//! Calling conventions, which text gives by name and bitcode by number.

use std::fmt;

/// LLVM's number for a calling convention. The default is C's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Convention(u16);

/// Bitcode has this many bits for the number.
const NUMBER_BITS: u32 = 10;

/// Each run of conventions with successive numbers, by the first number. A `-` has no name.
const NAMES: [(u16, &str); 4] = [
    (0, "ccc"),
    (
        8,
        "fastcc coldcc ghccc - webkit_jscc anyregcc preserve_mostcc preserve_allcc swiftcc \
         cxx_fast_tlscc tailcc cfguard_checkcc swifttailcc preserve_nonecc",
    ),
    (
        64,
        "x86_stdcallcc x86_fastcallcc arm_apcscc arm_aapcscc arm_aapcs_vfpcc msp430_intrcc \
         x86_thiscallcc ptx_kernel ptx_device - - spir_func spir_kernel intel_ocl_bicc \
         x86_64_sysvcc win64cc x86_vectorcallcc hhvmcc hhvm_ccc x86_intrcc avr_intrcc avr_signalcc \
         - amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_kernel x86_regcallcc amdgpu_hs - \
         amdgpu_ls amdgpu_es aarch64_vector_pcs aarch64_sve_vector_pcs - amdgpu_gfx - \
         aarch64_sme_preservemost_from_x0 aarch64_sme_preservemost_from_x2 amdgpu_cs_chain \
         amdgpu_cs_chain_preserve m68k_rtdcc graalcc - - riscv_vector_cc \
         aarch64_sme_preservemost_from_x1 riscv_vls_cc(32) riscv_vls_cc(64) riscv_vls_cc(128) \
         riscv_vls_cc(256) riscv_vls_cc(512) riscv_vls_cc(1024) riscv_vls_cc(2048) \
         riscv_vls_cc(4096) riscv_vls_cc(8192) riscv_vls_cc(16384) riscv_vls_cc(32768) \
         riscv_vls_cc(65536) amdgpu_gfx_whole_wave cheriot_compartmentcallcc \
         cheriot_compartmentcalleecc cheriot_librarycallcc",
    ),
    // Its older name.
    (79, "x86_64_win64cc"),
];

fn names() -> impl Iterator<Item = (u16, &'static str)> {
    let names = NAMES.into_iter().flat_map(|(first, names)| (first..).zip(names.split(' ')));
    names.filter(|&(_, name)| name != "-")
}

impl Convention {
    pub(crate) const C: Convention = Convention(0);
    pub(crate) const FAST: Convention = Convention(8);
    pub(crate) const TAIL: Convention = Convention(18);
    pub(crate) const SWIFT_TAIL: Convention = Convention(20);
    pub(crate) const X86_STDCALL: Convention = Convention(64);
    pub(crate) const X86_FASTCALL: Convention = Convention(65);
    pub(crate) const ARM_APCS: Convention = Convention(66);
    pub(crate) const ARM_AAPCS: Convention = Convention(67);
    pub(crate) const ARM_AAPCS_VFP: Convention = Convention(68);
    pub(crate) const X86_THISCALL: Convention = Convention(70);
    pub(crate) const X86_64_SYSV: Convention = Convention(78);
    pub(crate) const WIN64: Convention = Convention(79);
    /// One whose name is newer than this table.
    pub(crate) const UNKNOWN: Convention = Convention(u16::MAX);

    /// Whether it is `tailcc` or `swifttailcc`, with which any call can be a tail call.
    pub(super) fn is_tail(self) -> bool {
        matches!(&*self.to_string(), "swifttailcc" | "tailcc")
    }

    /// Takes the low bits, since a record may have flags above them.
    pub(super) fn from_bits(bits: u64) -> Convention {
        Convention((bits % (1 << NUMBER_BITS)) as u16)
    }

    /// Reads `fastcc`, `cc 8`, `cc8` or `riscv_vls_cc(128)`.
    pub(super) fn from_text(text: &[u8]) -> Convention {
        let text = String::from_utf8_lossy(text).replace(char::is_whitespace, "");
        let named = || names().find(|(_, name)| *name == text).map(|(number, _)| number);
        let number = text.strip_prefix("cc").and_then(|digits| digits.parse().ok());
        number.or_else(named).map_or(Convention::UNKNOWN, Convention)
    }
}

impl fmt::Display for Convention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match names().find(|&(number, _)| number == self.0) {
            Some((_, name)) => f.write_str(name),
            None => write!(f, "cc{}", self.0),
        }
    }
}
