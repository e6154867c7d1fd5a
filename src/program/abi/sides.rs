//! Making the sides of calls from a module.

use std::sync::Arc;

use hashbrown::HashMap;

use super::locations::Locations;
use super::modes::Modes;
use super::prototype::{Compiler, Prototype, Value, extension, in_memory, is_copy};
use super::target::{Target, Units};
use crate::module::{Function, Module, Site};
use crate::types::{Element, Grouping, Scalar};
use crate::{AttrList, AttrSet, Kind, Place, ValueType};

/// One side of a call: a definition, a declaration, or the call itself.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(in crate::program) struct Side {
    pub(super) prototype: Prototype,
    /// `None` if no model covers its target, its convention and all its types.
    pub(super) locations: Option<Locations>,
}

/// Makes the sides of one module. Those of thunks, and of sites without a signature, are `None`.
pub(in crate::program) struct Sides<'m> {
    module: &'m Module,
    target: Target,
    /// Compilers write `noundef` on every scalar and on no struct, or else not at all.
    writes_noundef: bool,
    is_from_clang: bool,
    units: HashMap<&'m AttrSet, Units>,
    /// By the address of the signature, and whether there is a body.
    functions: HashMap<(usize, bool, Units), Arc<Side>>,
}

impl<'m> Sides<'m> {
    pub(in crate::program) fn new(module: &'m Module) -> Sides<'m> {
        let has_noundef = |function: &Function| {
            let places = [Place::Return, Place::Param(0)];
            places.iter().any(|&place| function.attrs().has(place, Kind::NO_UNDEF))
        };
        let writes_noundef = module.functions().iter().any(has_noundef);
        let is_from_clang = module.functions().iter().any(|it| Compiler::of(it) == Compiler::Clang);
        let (units, functions) = Default::default();
        Sides {
            module,
            target: Target::of(module),
            writes_noundef,
            is_from_clang,
            units,
            functions,
        }
    }

    /// Whether it is a declaration that no source has. clang writes one for a helper such as
    /// `__muldc3` or `objc_msgSend`, and only the calls say how that takes its values.
    pub(super) fn is_helper(&self, function: &Function) -> bool {
        self.is_from_clang
            && !function.is_definition()
            && Compiler::of(function) == Compiler::Unknown
    }

    pub(super) fn units(&mut self, function: &'m Function) -> Units {
        let set = function.attrs().get(Place::Function);
        *self.units.entry(set).or_insert_with(|| Units::of(self.module, self.target, set))
    }

    /// `attrs` is the function's list, in a context that outlives the module.
    pub(in crate::program) fn of_definition(
        &mut self,
        function: &'m Function,
        attrs: AttrList,
    ) -> Option<Side> {
        let units = self.units(function);
        self.of_site(function, function.site(), attrs, units)
    }

    /// Functions that are alike share their side.
    pub(super) fn of_function(&mut self, function: &Function, units: Units) -> Option<Arc<Side>> {
        let site = function.site();
        let key = (std::ptr::from_ref(site.signature()?).addr(), function.is_definition(), units);
        if !self.functions.contains_key(&key) {
            let side = self.of_site(function, site, site.attrs().clone(), units)?;
            self.functions.insert(key, Arc::new(side));
        }
        Some(self.functions[&key].clone())
    }

    /// `site` is `function`'s own or a call of it, and `attrs` is its list in any context.
    pub(super) fn of_site(
        &self,
        function: &Function,
        site: &Site,
        attrs: AttrList,
        units: Units,
    ) -> Option<Side> {
        // It hands on whatever it was given, so its own types mean nothing.
        if function.attrs().get(Place::Function).has_string("thunk") {
            return None;
        }
        let signature = site.signature()?;
        let is_unprototyped = function.site().signature()?.variadic_from() == Some(0);
        let fixed = signature.variadic_from().filter(|_| !is_unprototyped).unwrap_or(usize::MAX);
        let is_body = function.is_definition() && site.callee().is_none();
        let value = |place| Some(self.value(place, signature.type_at(place)?, &attrs, is_body));
        let has_contents = |value: &Value| !value.ty.scalars.is_empty();
        let params = (0..).map(Place::Param).take(fixed).map_while(value).filter(has_contents);
        let params: Box<[_]> = params.collect();
        let result: Box<[_]> = value(Place::Return).into_iter().filter(has_contents).collect();
        let needs_units = |s: &Scalar| s.lanes.is_some() || matches!(s.element, Element::Float(_));
        let prototype = Prototype {
            target: self.target,
            units,
            convention: self.target.resolve(site.convention()),
            compiler: Compiler::of(function),
            modes: Modes::of(attrs.get(Place::Function), function.attrs().get(Place::Function)),
            needs_units: params.iter().chain(&result).flat_map(|v| &*v.ty.scalars).any(needs_units),
            is_variadic: signature.variadic_from().is_some(),
            is_unprototyped,
            sret: params.iter().map(|param| param.place).find(|&at| attrs.has(at, Kind::SRET)),
            result,
            params,
            attrs,
        };
        Some(Side { locations: Locations::of(&prototype), prototype })
    }

    fn value(&self, place: Place, ty: ValueType, list: &AttrList, is_body: bool) -> Value {
        let (set, ty) = (list.get(place), self.module.flattened(ty).clone());
        let held = in_memory(set).and_then(|attr| self.module.layout_of(attr.as_type()?));
        let is_scalar = if ty.grouping != Grouping::None || is_copy(set) {
            Some(false)
        } else if extension(set).is_some() {
            Some(true)
        } else if set.has(Kind::NO_UNDEF) {
            // The optimizer adds it to whatever result it finds to be defined, such as a constant.
            (!is_body || place != Place::Return).then_some(true)
        } else {
            self.writes_noundef.then_some(false)
        };
        Value { place, ty, held, is_scalar }
    }
}

impl Compiler {
    /// By what each of them writes on every function.
    pub(super) fn of(function: &Function) -> Compiler {
        if function.attrs().get(Place::Function).has_string("stack-protector-buffer-size") {
            Compiler::Clang
        } else if function.site().signature().is_some_and(|own| own.has_unnamed_addr) {
            Compiler::Rustc
        } else {
            Compiler::Unknown
        }
    }
}
