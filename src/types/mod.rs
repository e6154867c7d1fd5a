//! LLVM's types, while text or bitcode is being read. None of this outlives the reading: an
//! attribute keeps only a spelling, and a signature only summaries.

mod budget;
mod role;
mod spelling;
mod summary;

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::{FloatKind, Type};
pub(crate) use budget::Budget;
pub(crate) use role::Role;

/// How deeply one type may nest others, not counting through names and pointers.
pub(crate) const MAX_DEPTH: usize = 256;

/// The highest address space of LLVM.
pub(crate) const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;

/// A type of one [`TypeTable`]. Equal types have equal ids.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Void,
    Label,
    Metadata,
    Token,
    X86Amx,
    Integer(u32),
    Float(FloatKind),
    /// Only the typed pointers of LLVM 16 and before have a pointee.
    Pointer {
        address_space: u32,
        pointee: Option<TypeId>,
    },
    Vector {
        lanes: u32,
        scalable: bool,
        element: TypeId,
    },
    Array {
        length: u64,
        element: TypeId,
    },
    Struct {
        packed: bool,
        fields: Box<[TypeId]>,
    },
    /// A struct known by its canonical spelling, such as `%T` or `%0`.
    Named(Box<str>),
    /// A struct that bitcode knows only by its position.
    Unnamed(usize),
    Function {
        result: TypeId,
        params: Box<[TypeId]>,
        variadic: bool,
    },
    Target {
        name: Box<[u8]>,
        types: Box<[TypeId]>,
        integers: Box<[u32]>,
    },
}

/// The types that are one keyword.
pub(crate) const KEYWORDS: [(&str, Shape); 12] = [
    ("void", Shape::Void),
    ("double", Shape::Float(FloatKind::DOUBLE)),
    ("float", Shape::Float(FloatKind::FLOAT)),
    ("metadata", Shape::Metadata),
    ("label", Shape::Label),
    ("token", Shape::Token),
    ("half", Shape::Float(FloatKind::HALF)),
    ("bfloat", Shape::Float(FloatKind::BFLOAT)),
    ("x86_fp80", Shape::Float(FloatKind::X86_FP80)),
    ("fp128", Shape::Float(FloatKind::FP128)),
    ("ppc_fp128", Shape::Float(FloatKind::PPC_FP128)),
    ("x86_amx", Shape::X86Amx),
];

#[derive(Default)]
pub(crate) struct TypeTable {
    shapes: Vec<Shape>,
    ids: HashTable<TypeId>,
    hasher: DefaultHashBuilder,
    /// The fields of each named or unnamed struct that is not opaque.
    bodies: HashMap<TypeId, Box<[TypeId]>>,
    /// What each unnamed struct is called in text.
    numbers: HashMap<TypeId, usize>,
    spellings: HashMap<TypeId, Type>,
    spelled_ids: HashMap<Type, TypeId>,
    /// The bytes that spellings may still take, where the input can share types.
    pub(crate) budget: Option<Budget>,
    sizes: HashMap<TypeId, summary::Size>,
}

impl TypeTable {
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

    pub(crate) fn pointee(&self, id: TypeId) -> Option<TypeId> {
        if let Shape::Pointer { pointee, .. } = self.shape(id) { *pointee } else { None }
    }

    pub(crate) fn define_struct(&mut self, id: TypeId, fields: Box<[TypeId]>) {
        self.bodies.insert(id, fields);
    }

    /// The types that `id` is made of, in written order.
    pub(crate) fn parts(&self, id: TypeId) -> &[TypeId] {
        match self.shape(id) {
            Shape::Vector { element, .. } | Shape::Array { element, .. } => {
                std::slice::from_ref(element)
            }
            Shape::Struct { fields, .. } => fields,
            Shape::Named(_) | Shape::Unnamed(_) => self.bodies.get(&id).map_or(&[], |body| body),
            Shape::Target { types, .. } => types,
            _ => &[],
        }
    }

    /// Numbers the unnamed structs as LLVM's printer does, given the types in order of use.
    pub(crate) fn number_structs(&mut self, uses: impl IntoIterator<Item = TypeId>) {
        let mut seen = vec![false; self.shapes.len()];
        let mut is_new = |id: &TypeId| !std::mem::replace(&mut seen[id.0], true);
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
