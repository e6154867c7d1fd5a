//! The reasons for which LLVM would not load a site with its new list.

use hashbrown::HashSet;
use memchr::memmem;

use super::scope::refusal;
use crate::module::site::Site;
use crate::module::source::What;
use crate::releases::Change;
use crate::rules::verify::value::NEED_A_SIZE;
use crate::rules::{Fault, Rules, Signature};
use crate::types::TypeTable;
use crate::{AttrList, Attrs, Error, Kind, Place, Release, SiteKind};

/// A list is in today's words, so it cannot show what a release lacks. Spelling it does.
pub(super) fn faults(rules: Rules, list: &AttrList, signature: &Signature) -> Vec<Fault> {
    let mut faults = rules.verify(list, signature);
    faults.retain(|fault| !fault.is_too_new());
    faults
}

/// Fails for the first fault that the new list has and the old one lacks.
pub(super) fn check_no_new_fault(
    rules: Rules,
    (old, old_signature): (&AttrList, &Signature),
    (new, new_signature): (&AttrList, &Signature),
) -> Result<(), Error> {
    let new_faults = faults(rules, new, new_signature);
    if new_faults.is_empty() {
        return Ok(());
    }
    let old_faults = faults(rules, old, old_signature);
    let known: HashSet<_> = old_faults.iter().map(|it| (it.place(), it.message())).collect();
    match new_faults.iter().find(|fault| !known.contains(&(fault.place(), fault.message()))) {
        Some(fault) => Err(refusal(format!("the edit would make a fault: {fault}"))),
        None => Ok(()),
    }
}

/// Fails if the new list passes more memory as an argument than LLVM can.
pub(super) fn check_sizes(
    old: &AttrList,
    new: &AttrList,
    types: &mut TypeTable,
) -> Result<(), Error> {
    const LARGEST: u64 = u32::MAX as u64;
    for (place, set) in new.iter().filter(|(place, _)| *place != Place::Function) {
        let is_added = |kind| old.get(place).type_of(kind) != set.type_of(kind);
        for (kind, ty) in
            set.types().filter(|(kind, _)| NEED_A_SIZE.contains(kind) && is_added(*kind))
        {
            let layout = types.spelled_id(ty).and_then(|id| types.layout(id));
            if layout.is_some_and(|layout| layout.size() > LARGEST) {
                return Err(
                    refusal(format!("`{kind}` holds at most {LARGEST} bytes")).within(place)
                );
            }
        }
    }
    Ok(())
}

/// Its value spells out the signatures of other functions, in a form that only LLVM checks.
const VECTOR_VARIANTS: &str = "vector-function-abi-variant";

/// What the verifier compares with the rest of the text, which an edit does not change.
pub(super) struct Surroundings<'a> {
    text: &'a [u8],
    has_convergence_tokens: bool,
    reads_pointees: bool,
}

/// What a site is, beyond its kind.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub(super) is_definition: bool,
    /// For a call, whether its callee is.
    pub(super) is_intrinsic: bool,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(text: &'a [u8], reader: Option<Release>) -> Surroundings<'a> {
        Surroundings {
            text,
            has_convergence_tokens: memmem::find(text, b"@llvm.experimental.convergence.")
                .is_some(),
            reads_pointees: reader.is_some_and(|it| !it.has(Change::ONLY_OPAQUE_POINTERS)),
        }
    }

    /// Fails if `new` changes a kind of `site` that something else in the text depends on.
    pub(super) fn check(
        &self,
        site: &Site,
        standing: Standing,
        new: &AttrList,
    ) -> Result<(), Error> {
        let old = site.attrs();
        let [before, after] =
            [old, new].map(|it| it.get(Place::Function).string_bytes(VECTOR_VARIANTS));
        if after.is_some() && after != before {
            let message = format!(
                "`\"{VECTOR_VARIANTS}\"` can only be removed, since it must agree with other functions"
            );
            return Err(refusal(message));
        }
        for (place, _) in old.iter().chain(new) {
            let [old, new] = [old, new].map(|list| list.get(place));
            for kind in old.kinds().chain(new.kinds()).filter(|&it| old.get(it) != new.get(it)) {
                if let Some(other) = self.tied_to(site, standing, (place, kind), new) {
                    let message =
                        format!("`{kind}` cannot change, since it must agree with {other}");
                    return Err(refusal(message).within(place));
                }
            }
        }
        Ok(())
    }

    fn tied_to(
        &self,
        site: &Site,
        Standing { is_definition, is_intrinsic }: Standing,
        (place, kind): (Place, Kind),
        new: &Attrs,
    ) -> Option<&'static str> {
        let (is_call, is_added) = (site.kind() != SiteKind::Function, new.has(kind));
        let has_params = site.signature()?.type_at(Place::Param(0)).is_some();
        Some(match kind {
            Kind::ELEMENT_TYPE if is_call => "what the intrinsic or the assembly expects",
            Kind::IN_REG if is_call && is_intrinsic => "what the intrinsic expects",
            Kind::SWIFT_ERROR if is_call || is_definition => "the instructions that use the value",
            Kind::PREALLOCATED if is_call => "the instructions that set up the call",
            Kind::IN_ALLOCA if is_call && is_added => "the argument's `alloca`",
            Kind::NAKED if is_definition && is_added && has_params => {
                "a body that uses no parameter"
            }
            Kind::CONVERGENT
                if self.has_convergence_tokens && !is_added && (is_call || !is_intrinsic) =>
            {
                "the module's convergence tokens"
            }
            _ if !is_call && convention_forbids(site, place, kind, is_added) => {
                "the calling convention"
            }
            _ if is_added && !self.fits_pointee(site, place, kind, new) => {
                "the type that the parameter points to"
            }
            _ => return None,
        })
    }

    /// With typed pointers, the type that an attribute holds must be the one pointed to.
    fn fits_pointee(&self, site: &Site, place: Place, kind: Kind, attrs: &Attrs) -> bool {
        let held = attrs.type_of(kind).and_then(|ty| ty.spelling()).filter(|_| self.reads_pointees);
        let written = site.facts.source.as_ref().map_or(&[][..], |source| source.at(place));
        let start = written.iter().find(|item| item.what == What::Start);
        let (Some(held), Some(start)) = (held, start) else { return true };
        let before = &self.text[site.start()..site.start() + start.span.start];
        let Some(mut pointee) = before.strip_suffix(b"*").map(<[u8]>::trim_ascii_end) else {
            return true;
        };
        if let Some(inside) = pointee.strip_suffix(b")") {
            let digits = inside.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
            let rest = inside[..inside.len() - digits].strip_suffix(b"addrspace(");
            pointee = rest.unwrap_or(pointee).trim_ascii_end();
        }
        let before = pointee.strip_suffix(held.as_bytes()).map(<[u8]>::trim_ascii_end);
        matches!(before, Some([.., b'(' | b',']))
    }
}

fn convention_forbids(function: &Site, place: Place, kind: Kind, is_added: bool) -> bool {
    let is_in_memory = matches!(kind, Kind::BY_VAL | Kind::IN_ALLOCA | Kind::PREALLOCATED);
    match &*function.convention().to_string() {
        "x86_intrcc" => (place, kind, is_added) == (Place::Param(0), Kind::BY_VAL, false),
        "spir_kernel" => is_added && kind == Kind::SRET,
        "amdgpu_gfx" | "amdgpu_gfx_whole_wave" => false,
        name => name.starts_with("amdgpu_") && is_added && (is_in_memory || kind == Kind::SRET),
    }
}
