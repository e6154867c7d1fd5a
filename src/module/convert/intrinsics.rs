//! Declarations and calls of intrinsics. One that the target lacks would load as an external
//! function and fail to link, so each is looked up, and then kept, rewritten or refused.

use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashMap;

use super::converter::{Converter, refusal};
use super::lookup::{self, Declared};
use super::prototype::{Prototype, mangled};
use super::rewrites::{EXPANSIONS, Expansion, RESHAPINGS, Step};
use super::values::Attributes;
use crate::attr::escape::{Excerpt, name_with_sigil};
use crate::releases::{Change, lacks};
use crate::text::lexer::{Class, Lexer, Token};
use crate::types::{Shape, TypeId};
use crate::{Error, Release};

/// These go by the type that a pointer points to, which has moved to `elementtype`.
const TYPED_ACCESSES: [(&str, Change); 11] = [
    ("llvm.preserve.array.access.index", Change::ELEMENT_TYPE_ON_RELOCATIONS),
    ("llvm.preserve.struct.access.index", Change::ELEMENT_TYPE_ON_RELOCATIONS),
    ("llvm.experimental.gc.statepoint", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.aarch64.ldaxr", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.aarch64.ldxr", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.aarch64.stlxr", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.aarch64.stxr", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.arm.ldaex", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.arm.ldrex", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.arm.stlex", Change::ELEMENT_TYPE_ON_ACCESSES),
    ("llvm.arm.strex", Change::ELEMENT_TYPE_ON_ACCESSES),
];

/// A parameter or an argument.
pub(super) struct Operand {
    pub(super) ty: TypeId,
    pub(super) type_span: Range<usize>,
    pub(super) attributes: Attributes,
    pub(super) value_span: Range<usize>,
}

/// What a declaration and a call have in common.
pub(super) struct Signature<'s> {
    pub(super) name: Token<'s>,
    /// The type of the function.
    pub(super) ty: TypeId,
    pub(super) result: TypeId,
    /// In a call, this may hold the whole type of the function.
    pub(super) result_span: Range<usize>,
    pub(super) operands: Vec<Operand>,
}

pub(super) struct Call<'s> {
    pub(super) signature: Signature<'s>,
    pub(super) opcode: Token<'s>,
    pub(super) span: Range<usize>,
    /// `%name = `. This and the next two may be empty.
    pub(super) assignment: Range<usize>,
    pub(super) bundles: Range<usize>,
    /// `, !dbg !N`
    pub(super) location: Range<usize>,
}

/// What is done with one intrinsic of one type.
pub(super) struct Plan {
    /// The length of its name without the suffixes.
    pub(super) base: usize,
    pub(super) prototype: Prototype,
    action: Action,
}

enum Action {
    /// It stays a call of an intrinsic, perhaps of another name and after a step.
    Call {
        name: Option<Vec<u8>>,
        step: Option<Step>,
        immediates: Vec<usize>,
    },
    Expand(&'static Expansion),
    Refuse,
}

/// By name and type.
pub(super) type Plans<'s> = HashMap<(&'s [u8], TypeId), Rc<Plan>>;

fn choose(target: Release, name: &[u8], base: &[u8], prototype: &Prototype) -> Action {
    let steps =
        RESHAPINGS.iter().filter(|row| row.base.as_bytes() == base).map(|row| Some(row.step));
    for step in [None].into_iter().chain(steps) {
        let (mut new_base, mut reshaped) = (base, prototype.clone());
        match step {
            None => {}
            Some(Step::Rename(other)) => new_base = other.as_bytes(),
            Some(Step::AddResult) if prototype.result == "void" => reshaped.result = "i1".into(),
            Some(Step::AddSize) if !prototype.params.is_empty() => {
                reshaped.params.insert(0, "i64".into());
            }
            Some(Step::AddAlignment { pointer }) if pointer + 1 < prototype.params.len() => {
                reshaped.params.insert(pointer + 1, "i32".into());
            }
            Some(_) => continue,
        }
        if let Some(declared) = lookup::find(target, new_base, &reshaped) {
            let suffixes = suffixes_for(&declared, &name[base.len()..]);
            let name = Some([new_base, &suffixes].concat()).filter(|new| new != name);
            // An argument that is added is a constant, and moves the others.
            let is_moved = reshaped.params.len() != prototype.params.len();
            let immediates = if is_moved { Vec::new() } else { declared.immediates };
            return Action::Call { name, step, immediates };
        }
    }
    // They are written in what all releases with a table of intrinsics have.
    let mut expansions = EXPANSIONS.iter().filter(|_| target.has(Change::INTRINSIC_TABLES));
    let found = expansions.find(|it| it.base.as_bytes() == base && prototype.matches(it.prototype));
    found.map_or(Action::Refuse, Action::Expand)
}

/// The `written` suffixes, less those of types on which the target does not overload.
///
/// LLVM renames an intrinsic whose suffixes are wrong, but takes some for an older one of that name.
fn suffixes_for(declared: &Declared, written: &[u8]) -> Vec<u8> {
    if !declared.is_overloaded {
        return Vec::new();
    }
    let count = written.iter().filter(|&&byte| byte == b'.').count();
    let fewer = declared.overloads.as_ref().filter(|types| types.len() < count);
    let suffix = |ty: &String| Some(format!(".{}", mangled(ty)?));
    let anew = fewer.and_then(|types| types.iter().map(suffix).collect::<Option<String>>());
    anew.map_or_else(|| written.to_vec(), String::into_bytes)
}

impl<'s> Converter<'s> {
    fn plan(&mut self, signature: &Signature<'s>) -> Rc<Plan> {
        let key = (signature.name.text, signature.ty);
        if let Some(plan) = self.intrinsics.get(&key) {
            return plan.clone();
        }
        let (name, prototype) = (signature.name.contents(), self.prototype(signature));
        let base = lookup::base_of(&name, &prototype, self.target);
        let action =
            base.map_or(Action::Refuse, |base| choose(self.target, &name, base, &prototype));
        let plan = Rc::new(Plan { base: base.unwrap_or(&name).len(), prototype, action });
        self.intrinsics.insert(key, plan.clone());
        plan
    }

    fn prototype(&mut self, signature: &Signature<'s>) -> Prototype {
        let (fixed, is_variadic) = match self.grammar.types.shape(signature.ty) {
            Shape::Function { params, variadic, .. } => (params.len(), *variadic),
            _ => (0, false),
        };
        let mut spell = |ty: TypeId, span: &Range<usize>| match self.text(span.clone()) {
            // The table of types reads it as later releases do.
            b"x86_mmx" => "x86_mmx".to_owned(),
            _ if *self.grammar.types.shape(ty) == Shape::Void => "void".to_owned(),
            _ => {
                let spelled = self.grammar.types.spell(ty).ok();
                spelled.as_ref().and_then(|it| it.spelling()).unwrap_or_default().to_owned()
            }
        };
        let result = spell(signature.result, &signature.result_span);
        let params = signature.operands.iter().take(fixed).map(|it| spell(it.ty, &it.type_span));
        Prototype { result, params: params.collect(), is_variadic }
    }

    /// A declaration that the target cannot take goes. If it has a call, that is refused.
    pub(super) fn intrinsic_declaration(
        &mut self,
        signature: &Signature<'s>,
        span: Range<usize>,
    ) -> Result<(), Error> {
        let plan = self.plan(signature);
        let Action::Call { name, step, .. } = &plan.action else {
            self.output.delete(span);
            return Ok(());
        };
        self.reshape(signature, &plan, name.as_deref(), *step, None);
        self.define(signature.name, name.clone().map_or(signature.name.contents(), Into::into))
    }

    pub(super) fn intrinsic_call(&mut self, call: &Call<'s>) -> Result<(), Error> {
        let (signature, plan) = (&call.signature, self.plan(&call.signature));
        let (name, step, immediates) = match &plan.action {
            Action::Call { name, step, immediates } => (name, *step, immediates),
            Action::Expand(expansion) if self.expand(call, &plan, expansion) => return Ok(()),
            _ => return Err(self.lacks_intrinsic(signature.name, &plan)),
        };
        self.check_arguments(signature, &plan, immediates)?;
        if let (b"@llvm.coro.id", [_, promise, ..]) = (signature.name.text, &signature.operands[..])
        {
            self.uncast_promise(signature.name, promise)?;
        }
        self.reshape(signature, &plan, name.as_deref(), step, Some(call));
        let key = name.clone().map_or(signature.name.contents(), Into::into);
        self.use_global(signature.name, key, true);
        Ok(())
    }

    fn lacks_intrinsic(&self, name: Token<'_>, plan: &Plan) -> Error {
        let (whole, target) = (name.contents(), self.target);
        let (base, ty) = (&whole[..plan.base], plan.prototype.spelled());
        let what = format!("the intrinsic `{}` as `{}`", Excerpt(base), Excerpt(ty.as_bytes()));
        match lookup::later_release(target, base, &plan.prototype) {
            Some(first) => lacks(target, what, first).at(name.span()),
            None => refusal(name, format!("{what} is not known to exist in {target}")),
        }
    }

    /// The rules of the verifiers that a signature does not show.
    fn check_arguments(
        &self,
        signature: &Signature<'s>,
        plan: &Plan,
        immediates: &[usize],
    ) -> Result<(), Error> {
        let (name, target) = (signature.name, self.target);
        for (n, operand) in immediates.iter().filter_map(|&n| Some((n, signature.operands.get(n)?)))
        {
            let value = Lexer::new(self.text(operand.value_span.clone())).token;
            let is_number = matches!(value.class, Class::Integer | Class::Float);
            if !is_number && !matches!(value.word(), b"true" | b"false" | b"zeroinitializer") {
                let message = format!("{target} needs a constant for argument {n} of {name}");
                return Err(refusal(name, message).at(operand.value_span.clone()));
            }
        }
        let whole = name.contents();
        let base = &whole[..plan.base];
        if plan.prototype.result.starts_with('<') {
            let what = format!("{name}, which rounds a vector");
            match base {
                b"llvm.lrint" | b"llvm.llrint" => self.require(Change::VECTOR_LRINT, what, name)?,
                b"llvm.lround" | b"llvm.llround" => {
                    self.require(Change::VECTOR_LROUND, what, name)?
                }
                _ => {}
            }
        }
        let has_element_type = signature.operands.iter().any(|it| it.attributes.has_element_type);
        let access = TYPED_ACCESSES.iter().find(|(access, _)| access.as_bytes() == base);
        if access.is_some_and(|&(_, change)| target.has(change) != has_element_type) {
            let verb = if has_element_type { "takes no" } else { "needs" };
            return Err(refusal(
                name,
                format!("{target} {verb} `elementtype` in a call of {name}"),
            ));
        }
        Ok(())
    }

    fn uncast_promise(&mut self, name: Token<'s>, promise: &Operand) -> Result<(), Error> {
        let (value, target) = (self.text(promise.value_span.clone()), self.target);
        let is_direct = value == b"null" || self.body.allocas.contains_key(value);
        if target.has(Change::UNCAST_PROMISES) && !is_direct {
            let missing =
                || refusal(name, format!("{target} needs an `alloca` as the promise of {name}"));
            self.output.replace(
                promise.value_span.clone(),
                *self.body.casts.get(value).ok_or_else(missing)?,
            );
        }
        Ok(())
    }

    /// Gives a declaration, or else `call`, its new name and signature.
    fn reshape(
        &mut self,
        signature: &Signature<'s>,
        plan: &Plan,
        name: Option<&[u8]>,
        step: Option<Step>,
        call: Option<&Call<'s>>,
    ) {
        if let Some(name) = name {
            self.output.replace(signature.name.span(), name_with_sigil('@', name));
        }
        let (before, ty, value) = match step {
            None | Some(Step::Rename(_)) => return,
            Some(Step::AddResult) => {
                if let Some(call) = call {
                    let name = self.output.new_name();
                    self.output.insert(call.span.start, format!("{name} = "));
                    self.body.added_result = Some(name);
                }
                return self.output.replace(signature.result_span.clone(), "i1");
            }
            Some(Step::AddSize) => (0, "i64", self.size_of_alloca(&signature.operands[0])),
            Some(Step::AddAlignment { pointer }) => {
                let align = signature.operands[pointer].attributes.align.clone();
                let bytes = align.map_or(1, |(bytes, span)| {
                    self.output.delete(span);
                    bytes
                });
                (pointer + 1, "i32", bytes.to_string())
            }
        };
        let value = if call.is_some() { &value } else { "" };
        let added = [ty, value].join(" ");
        self.output
            .insert(signature.operands[before].type_span.start, format!("{}, ", added.trim()));
        // A call may spell out the function's type, which would now be wrong.
        if self.text(signature.result_span.clone()).ends_with(b")") {
            self.output.replace(signature.result_span.clone(), plan.prototype.result.as_str());
        }
    }

    /// -1 would always do, but AddressSanitizer then misses uses after the end of a scope.
    fn size_of_alloca(&mut self, pointer: &Operand) -> String {
        let alloca = self.body.allocas.get(self.text(pointer.value_span.clone())).copied();
        let size =
            alloca.and_then(|(ty, count)| self.grammar.types.layout(ty)?.size().checked_mul(count));
        size.and_then(|size| i64::try_from(size).ok()).unwrap_or(-1).to_string()
    }
}
