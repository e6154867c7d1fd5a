//! Type attributes for releases that read the type off the pointer, or that lack the type.

use super::Target;
use crate::{Attr, Error, Kind, Type};

/// The first release that has each word in its types.
const TYPE_WORDS: [(&str, u32); 4] =
    [("vscale", 9), ("bfloat", 11), ("x86_amx", 12), ("target", 16)];

/// The first release that reads `ptr` without being asked to.
const OPAQUE_POINTERS: u32 = 15;

pub(super) fn convert(target: &mut Target, kind: Kind, attr: &Attr) -> Result<(), Error> {
    let (allowed_since, required_since) = match kind {
        Kind::BY_VAL => (9, 12),
        Kind::SRET => (12, 12),
        Kind::IN_ALLOCA => (13, 13),
        _ => (0, 0),
    };
    let ty = match attr.as_type() {
        Some(ty) if *ty != Type::NONE && !target.is_before(allowed_since) => respell(target, ty)?,
        _ if target.is_before(required_since) => Type::NONE,
        _ => {
            return Err(Error::new(format!(
                "`{kind}` needs a type in {}, found none",
                target.release
            )));
        }
    };
    target.live.add(Attr::with_type(kind, ty)?);
    Ok(())
}

fn respell(target: &Target, ty: &Type) -> Result<Type, Error> {
    let mut since = 0;
    let respelled = ty.replace_atoms(|atom| {
        since = TYPE_WORDS
            .iter()
            .filter(|(word, _)| *word == atom)
            .fold(since, |since, (_, first)| since.max(*first));
        // Any pointee gives the same size and alignment, which is all that the attribute conveys.
        let address_space =
            atom.strip_prefix("ptr").filter(|_| target.is_before(OPAQUE_POINTERS))?;
        Some(format!("i8{address_space}*"))
    });
    if target.is_before(since) {
        return Err(target.refuse(format_args!("the type `{ty}`"), since));
    }
    Ok(respelled)
}
