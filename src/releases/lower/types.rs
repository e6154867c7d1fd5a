//! Type attributes for releases that read the type off the pointer, or that lack the type.

use alloc::format;

use super::target::Target;
use crate::releases::availability::first_with_type;
use crate::releases::changes::Change;
use crate::releases::rows::{WithoutPayload, gained_payload};
use crate::{Attr, Error, ErrorKind, Kind, Type};

pub(super) fn convert(target: &mut Target<'_>, kind: Kind, attr: &Attr) -> Result<(), Error> {
    let (release, gained) = (target.release, gained_payload(kind));
    let takes_type = gained.is_none_or(|row| release >= row.since);
    let may_be_bare = gained.is_some_and(
        |row| matches!(row.before, WithoutPayload::Pointee { required } if release < required),
    );
    let ty = match attr.as_type() {
        Some(ty) if *ty != Type::NONE && takes_type => respell(target, ty)?,
        _ if may_be_bare => Type::NONE,
        _ => {
            let message = format!("`{kind}` needs a type in {release}, found none");
            return Err(Error::of(ErrorKind::Unsupported, message));
        }
    };
    target.live.add(Attr::with_type(kind, ty)?);
    Ok(())
}

fn respell(target: &Target<'_>, ty: &Type) -> Result<Type, Error> {
    if let Some(since) = first_with_type(ty).filter(|since| target.release < *since) {
        return Err(target.refuse(format_args!("the type `{ty}`"), since));
    }
    if !target.lacks(Change::OPAQUE_POINTERS) {
        return Ok(ty.clone());
    }
    // Any pointee gives the same size and alignment, which is all that the attribute conveys.
    Ok(ty.replace_atoms(|atom| Some(format!("i8{}*", atom.strip_prefix("ptr")?))))
}
