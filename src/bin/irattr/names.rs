//! The names by which functions are matched and shown.

use std::borrow::Cow;

use cpp_demangle::{DemangleOptions, Symbol};

use crate::filter::{NamePattern, without_marker};
use crate::output::printable;

#[derive(Clone, Copy)]
pub(crate) struct Naming {
    pub(crate) demangle: bool,
}

impl Naming {
    pub(crate) fn name<'m>(self, printed: &'m str, symbol: &[u8]) -> Cow<'m, str> {
        if !self.demangle {
            return printed.into();
        }
        match demangled(symbol, &DemangleOptions::new()) {
            Some(name) => printable(&name).into(),
            None => without_module_hash(printed).into(),
        }
    }

    /// Whether `pattern` is the demangled name, with or without C++'s types.
    pub(crate) fn matches(self, pattern: &NamePattern, symbol: &[u8]) -> bool {
        let forms = [DemangleOptions::new(), DemangleOptions::new().no_params().no_return_type()];
        let mut names = forms.iter().filter_map(|options| demangled(symbol, options));
        self.demangle && names.any(|name| pattern.matches_text(&name))
    }
}

fn demangled(symbol: &[u8], options: &DemangleOptions) -> Option<String> {
    let symbol = without_marker(symbol);
    let symbol = without_module_hash(&symbol);
    // Both crates would also take a plain C name, such as `f` for `float`.
    if !["_Z", "__Z", "_R", "__R"].iter().any(|prefix| symbol.starts_with(prefix)) {
        return None;
    }
    // Rust first, as its older names are valid C++ too. `#` leaves out the hashes.
    match rustc_demangle::try_demangle(symbol) {
        Ok(name) => Some(format!("{name:#}")),
        Err(_) => Symbol::new(symbol).ok()?.demangle_with_options(options).ok(),
    }
}

/// ThinLTO adds `.llvm.` and a hash of the module to a local name that it exports.
pub(crate) fn without_module_hash(name: &str) -> &str {
    match name.rsplit_once(".llvm.") {
        Some((stem, hash)) if hash.bytes().all(|byte| byte.is_ascii_digit()) => stem,
        _ => name,
    }
}
