//! As much of a target triple, such as `aarch64-unknown-linux-gnu`, as attributes depend on.

/// The parts of a target triple. A part that is missing, or that we do not know, is `Unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Triple {
    pub(crate) arch: Arch,
    pub(crate) os: Os,
    pub(crate) env: Env,
}

/// A family of processors. Byte orders and revisions of one instruction set share a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arch {
    /// With `arm64e`, `arm64ec` and `arm64_32`.
    AArch64,
    /// With `r600`.
    AmdGpu,
    /// With Thumb.
    Arm,
    Avr,
    Bpf,
    Dxil,
    Hexagon,
    LoongArch32,
    LoongArch64,
    Mips,
    /// With the N32 ABI, whose registers have 64 bits too.
    Mips64,
    Msp430,
    Nvptx,
    PowerPc,
    PowerPc64,
    RiscV32,
    RiscV64,
    Sparc,
    Sparc64,
    /// SPIR and SPIR-V.
    Spir,
    SystemZ,
    Ve,
    Wasm32,
    Wasm64,
    X86,
    X86_64,
    /// One that LLVM knows, and for which no rule of ours is special.
    Other,
    Unknown,
}

/// An operating system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Os {
    Aix,
    /// Every system of Apple's.
    Darwin,
    Emscripten,
    FreeBsd,
    Fuchsia,
    Linux,
    NetBsd,
    OpenBsd,
    PlayStation,
    Solaris,
    Uefi,
    Wasi,
    /// With MinGW and Cygwin.
    Windows,
    Zos,
    Unknown,
}

/// The C library or ABI that is used on the system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Env {
    Android,
    Cygwin,
    /// With MinGW.
    Gnu,
    Itanium,
    /// Also that of a Windows triple that names none.
    Msvc,
    Musl,
    Unknown,
}

/// Beginnings of names, since a version or an ABI may follow: `macosx14.0`, `gnueabihf`.
const SYSTEMS: [(Os, &[&str]); 14] = [
    (Os::Aix, &["aix"]),
    (
        Os::Darwin,
        &["darwin", "macos", "ios", "tvos", "watchos", "xros", "visionos", "bridgeos", "driverkit"],
    ),
    (Os::Emscripten, &["emscripten"]),
    (Os::FreeBsd, &["freebsd"]),
    (Os::Fuchsia, &["fuchsia"]),
    (Os::Linux, &["linux"]),
    (Os::NetBsd, &["netbsd"]),
    (Os::OpenBsd, &["openbsd"]),
    (Os::PlayStation, &["ps4", "ps5"]),
    (Os::Solaris, &["solaris"]),
    (Os::Uefi, &["uefi"]),
    (Os::Wasi, &["wasi"]),
    (Os::Windows, &["windows", "win32", "mingw", "cygwin", "msys"]),
    (Os::Zos, &["zos"]),
];

const ENVIRONMENTS: [(Env, &[&str]); 6] = [
    (Env::Android, &["android"]),
    (Env::Cygwin, &["cygnus", "cygwin", "msys"]),
    (Env::Gnu, &["gnu", "mingw"]),
    (Env::Itanium, &["itanium"]),
    (Env::Msvc, &["msvc"]),
    (Env::Musl, &["musl"]),
];

impl Triple {
    /// Reads `text`, in which the vendor may be left out, as in `x86_64-linux-gnu`.
    pub(crate) fn parse(text: &str) -> Triple {
        let (arch, rest) = text.split_once('-').unwrap_or((text, ""));
        let os = find(&SYSTEMS, rest).unwrap_or(Os::Unknown);
        let usual_env = if os == Os::Windows { Env::Msvc } else { Env::Unknown };
        Triple { arch: Arch::parse(arch), os, env: find(&ENVIRONMENTS, rest).unwrap_or(usual_env) }
    }
}

/// The row of `table` that names one of the hyphenated `parts`.
fn find<T: Copy>(table: &[(T, &[&str])], parts: &str) -> Option<T> {
    parts.split('-').find_map(|part| {
        let row = table.iter().find(|(_, names)| names.iter().any(|name| part.starts_with(name)));
        row.map(|&(found, _)| found)
    })
}

impl Arch {
    fn parse(name: &str) -> Arch {
        let begins = |beginnings: &[&str]| beginnings.iter().any(|start| name.starts_with(start));
        match name {
            "x86_64" | "x86_64h" | "amd64" => Arch::X86_64,
            "i386" | "i486" | "i586" | "i686" | "i786" | "i886" | "i986" => Arch::X86,
            "aarch64" | "aarch64_be" | "aarch64_32" | "aarch64_lfi" => Arch::AArch64,
            "arm64" | "arm64e" | "arm64ec" | "arm64_32" => Arch::AArch64,
            "arm" | "armeb" | "thumb" | "thumbeb" | "xscale" | "xscaleeb" => Arch::Arm,
            _ if begins(&["armv", "armebv", "thumbv", "thumbebv"]) => Arch::Arm,
            "amdgcn" | "r600" => Arch::AmdGpu,
            "avr" => Arch::Avr,
            "bpf" | "bpfel" | "bpfeb" | "bpf_le" | "bpf_be" => Arch::Bpf,
            _ if begins(&["dxil"]) => Arch::Dxil,
            "hexagon" => Arch::Hexagon,
            "loongarch32" => Arch::LoongArch32,
            "loongarch64" => Arch::LoongArch64,
            "mips" | "mipseb" | "mipsel" | "mipsr6" | "mipsr6el" => Arch::Mips,
            _ if begins(&["mipsisa32r6", "mipsallegrex"]) => Arch::Mips,
            _ if begins(&["mips64", "mipsisa64r6", "mipsn32"]) => Arch::Mips64,
            "msp430" => Arch::Msp430,
            "nvptx" | "nvptx64" => Arch::Nvptx,
            "powerpc" | "powerpcle" | "powerpcspe" => Arch::PowerPc,
            "ppc" | "ppcle" | "ppc32" | "ppc32le" => Arch::PowerPc,
            "powerpc64" | "powerpc64le" | "ppc64" | "ppc64le" | "ppu" => Arch::PowerPc64,
            "riscv32" | "riscv32be" => Arch::RiscV32,
            "riscv64" | "riscv64be" => Arch::RiscV64,
            "sparc" | "sparcel" => Arch::Sparc,
            "sparcv9" | "sparc64" => Arch::Sparc64,
            _ if begins(&["spir"]) => Arch::Spir,
            "s390x" | "systemz" => Arch::SystemZ,
            "ve" => Arch::Ve,
            "wasm32" => Arch::Wasm32,
            "wasm64" => Arch::Wasm64,
            "arc" | "csky" | "lanai" | "m68k" | "shave" | "xcore" | "xtensa" => Arch::Other,
            _ if begins(&["amdil", "hsail", "kalimba", "renderscript", "tce"]) => Arch::Other,
            _ => Arch::Unknown,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Arch, Env, Os, Triple};

    #[test]
    fn parts_are_found_with_or_without_a_vendor_and_a_version() {
        for (text, arch, os, env) in [
            ("x86_64-linux-gnu", Arch::X86_64, Os::Linux, Env::Gnu),
            ("arm64_32-apple-watchos9.0", Arch::AArch64, Os::Darwin, Env::Unknown),
            ("thumbv7a-unknown-linux-androideabi21", Arch::Arm, Os::Linux, Env::Android),
            ("i686-w64-mingw32", Arch::X86, Os::Windows, Env::Gnu),
            ("aarch64-pc-windows", Arch::AArch64, Os::Windows, Env::Msvc),
            ("wasm32", Arch::Wasm32, Os::Unknown, Env::Unknown),
            ("z80-none-elf", Arch::Unknown, Os::Unknown, Env::Unknown),
            ("", Arch::Unknown, Os::Unknown, Env::Unknown),
        ] {
            assert_eq!(Triple::parse(text), Triple { arch, os, env }, "{text}");
        }
    }
}
