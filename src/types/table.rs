//! The types of one module or one piece of text, each stored once.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashSet, HashTable};

use super::budget::Budget;
use super::data_layout::{DataLayout, Layout};
use super::flat::Flattened;
use super::shape::{Shape, TypeId};
use crate::Type;

/// Whether a type has a size. Of a type's parts, the one that sorts last decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Size {
    Fixed,
    Scalable,
    None,
}

#[derive(Default)]
pub(crate) struct TypeTable {
    shapes: Vec<Shape>,
    ids: HashTable<TypeId>,
    hasher: DefaultHashBuilder,
    /// The fields of each named or unnamed struct that is not opaque.
    pub(super) bodies: HashMap<TypeId, Box<[TypeId]>>,
    /// Those of them whose fields have no padding.
    pub(super) packed: HashSet<TypeId>,
    /// What each unnamed struct is called in text.
    pub(super) numbers: HashMap<TypeId, usize>,
    pub(super) spellings: HashMap<TypeId, Type>,
    pub(super) spelled_ids: HashMap<Type, TypeId>,
    /// The bytes that spellings may still take, where the input can share types.
    pub(crate) budget: Option<Budget>,
    pub(crate) data_layout: DataLayout,
    pub(super) sizes: HashMap<TypeId, Size>,
    pub(super) layouts: HashMap<TypeId, Option<Layout>>,
    pub(super) flattened: Flattened,
}

impl TypeTable {
    #[inline]
    pub(crate) fn intern(&mut self, shape: Shape) -> TypeId {
        let hash = self.hasher.hash_one(&shape);
        if let Some(id) = self.ids.find(hash, |id| self.shapes[id.0] == shape) {
            return *id;
        }
        let id = TypeId(self.shapes.len());
        self.shapes.push(shape);
        self.ids.insert_unique(hash, id, |id| self.hasher.hash_one(&self.shapes[id.0]));
        id
    }

    pub(crate) fn pointer(&mut self, address_space: u32, pointee: Option<TypeId>) -> TypeId {
        self.intern(Shape::Pointer { address_space, pointee })
    }

    /// What LLVM 20 and later read the retired `x86_mmx` as.
    pub(crate) fn mmx(&mut self) -> TypeId {
        let element = self.intern(Shape::Integer(64));
        self.intern(Shape::Vector { lanes: 1, scalable: false, element })
    }

    pub(crate) fn shape(&self, id: TypeId) -> &Shape {
        &self.shapes[id.0]
    }

    #[cfg(feature = "module")]
    pub(crate) fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    pub(crate) fn pointee(&self, id: TypeId) -> Option<TypeId> {
        if let Shape::Pointer { pointee, .. } = self.shape(id) { *pointee } else { None }
    }

    pub(crate) fn define_struct(&mut self, id: TypeId, fields: Box<[TypeId]>) {
        self.bodies.insert(id, fields);
    }

    pub(crate) fn pack_struct(&mut self, id: TypeId) {
        self.packed.insert(id);
    }

    /// The types that `id` is made of, in written order.
    pub(crate) fn parts(&self, id: TypeId) -> &[TypeId] {
        match self.shape(id) {
            Shape::Vector { element, .. } | Shape::Array { element, .. } => {
                core::slice::from_ref(element)
            }
            Shape::Struct { fields, .. } => fields,
            Shape::Named(_) | Shape::Unnamed(_) => self.bodies.get(&id).map_or(&[], |body| body),
            Shape::Target { types, .. } => types,
            _ => &[],
        }
    }

    /// Works out something about `root` from the same about its parts, and keeps each answer in
    /// `known`. A struct that contains itself sees `cyclic` there.
    pub(super) fn fold_parts<T: Clone>(
        &self,
        root: TypeId,
        known: &mut HashMap<TypeId, T>,
        cyclic: T,
        from_parts: impl Fn(TypeId, &HashMap<TypeId, T>) -> T,
    ) -> T {
        if let Some(answer) = known.get(&root) {
            return answer.clone();
        }
        // Names can chain without limit, so this keeps its own stack.
        let mut pending = vec![(root, false)];
        while let Some((id, parts_done)) = pending.pop() {
            if parts_done {
                known.insert(id, from_parts(id, known));
            } else if !known.contains_key(&id) {
                known.insert(id, cyclic.clone());
                pending.push((id, true));
                pending.extend(self.parts(id).iter().map(|part| (*part, false)));
            }
        }
        known[&root].clone()
    }

    /// Numbers the unnamed structs as LLVM's printer does, given the types in order of use.
    pub(crate) fn number_structs(&mut self, uses: impl IntoIterator<Item = TypeId>) {
        let mut seen = vec![false; self.shapes.len()];
        let mut is_new = |id: &TypeId| !core::mem::replace(&mut seen[id.0], true);
        let mut pending = Vec::new();
        // Those that nothing uses come last.
        for root in uses.into_iter().chain((0..self.shapes.len()).map(TypeId)) {
            pending.extend(Some(root).filter(&mut is_new));
            while let Some(id) = pending.pop() {
                let inner = match self.shape(id) {
                    Shape::Function { result, params, .. } => [&[*result], &**params].concat(),
                    Shape::Pointer { pointee, .. } => Vec::from_iter(*pointee),
                    _ => self.parts(id).to_vec(),
                };
                pending.extend(inner.into_iter().rev().filter(&mut is_new));
                if let Shape::Unnamed(_) = self.shape(id) {
                    self.numbers.insert(id, self.numbers.len());
                }
            }
        }
    }
}
