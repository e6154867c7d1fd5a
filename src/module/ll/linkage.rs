//! The words for linkages.

use crate::module::linkage::Linkage;

/// The linkage that `word` names. The longest words are those of LLVM 3.
pub(super) fn linkage_named(word: &[u8]) -> Option<Linkage> {
    Some(match word {
        b"external" => Linkage::External,
        b"available_externally" => Linkage::AvailableExternally,
        b"linkonce" => Linkage::LinkOnceAny,
        b"linkonce_odr" | b"linkonce_odr_auto_hide" => Linkage::LinkOnceOdr,
        b"weak" => Linkage::WeakAny,
        b"weak_odr" => Linkage::WeakOdr,
        b"appending" => Linkage::Appending,
        b"internal" => Linkage::Internal,
        b"private" | b"linker_private" | b"linker_private_weak" => Linkage::Private,
        b"linker_private_weak_def_auto" => Linkage::Private,
        b"extern_weak" => Linkage::ExternWeak,
        b"common" => Linkage::Common,
        _ => return None,
    })
}
