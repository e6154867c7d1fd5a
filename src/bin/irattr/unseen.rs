//! Code that comes with a module, but has no IR and so no attributes to look at.

use std::collections::HashSet;

use irattr::module::Module;

use crate::names::without_module_hash;
use crate::output::InputName;

/// A member or file without IR, or one function of a file that has some.
pub(crate) struct Unseen {
    pub(crate) name: InputName,
    pub(crate) symbol: Option<String>,
    /// It follows "it".
    pub(crate) cause: &'static str,
}

impl Unseen {
    /// The functions that the `module asm` of `modules` defines, and those among the `symbols` of
    /// their object that came from elsewhere, as after `ld -r`.
    pub(crate) fn beside<'m>(
        name: &InputName,
        modules: impl Iterator<Item = &'m Module> + Clone,
        symbols: &[String],
    ) -> Vec<Unseen> {
        let in_assembly = modules.clone().flat_map(|module| functions_in(module.assembly()));
        let mut found = Vec::from_iter(in_assembly.map(|it| (it, "is written in assembly")));
        if !symbols.is_empty() {
            let mut known =
                HashSet::<_>::from_iter(found.iter().map(|(it, _)| stem(it).to_owned()));
            for module in modules {
                let definitions = module.functions().iter().filter(|it| it.is_definition());
                let defined = (definitions.map(|function| function.symbol()))
                    .chain(module.aliases().iter().map(|alias| alias.symbol()))
                    .chain(module.globals().iter().map(|global| global.symbol()));
                known.extend(defined.map(|it| stem(&String::from_utf8_lossy(&it)).to_owned()));
            }
            let foreign = symbols.iter().filter(|symbol| !known.contains(stem(symbol)));
            found.extend(foreign.map(|it| (&**it, "is machine code that the bitcode lacks")));
        }
        let unseen = |(symbol, cause): (&str, _)| Unseen {
            name: name.clone(),
            symbol: Some(symbol.to_owned()),
            cause,
        };
        found.into_iter().map(unseen).collect()
    }
}

/// A symbol without what is added after its bitcode is stored: ThinLTO's hash, an underscore, a
/// version, or the prefix of a second entry that Arm's secure state and kernel CFI give a function.
fn stem(symbol: &str) -> &str {
    let symbol = without_module_hash(symbol)
        .split('@')
        .next()
        .unwrap_or_default()
        .trim_start_matches(['\x01', '_']);
    let unprefixed = ["acle_se_", "cfi_"].iter().find_map(|prefix| symbol.strip_prefix(prefix));
    unprefixed.map_or(symbol, stem)
}

/// The labels that stand in a section of code, other than those that are local to the assembler.
fn functions_in(assembly: &str) -> Vec<&str> {
    let (mut labels, mut is_code, mut outer) = (Vec::new(), true, Vec::new());
    for statement in assembly.split(['\n', ';']) {
        let mut words = statement.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let first = words.next().unwrap_or_default();
        match first {
            ".text" | ".data" | ".bss" | ".rodata" | ".section" | ".pushsection" => {
                outer.push(is_code);
                let has_flag = |word: &str| word.starts_with('"') && word.contains('x');
                is_code = statement.contains("text") || words.skip(1).any(has_flag);
            }
            ".popsection" | ".previous" => is_code = outer.pop().unwrap_or(true),
            _ => {
                let label = first.split_once(':').map(|(label, _)| label.trim_matches('"'));
                let is_name = |label: &&str| {
                    label.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '?')
                };
                labels.extend(label.filter(is_name).filter(|_| is_code));
            }
        }
    }
    labels
}
