//! A type as the rules see it.

use hashbrown::HashMap;

use super::shape::{KEYWORDS, MAX_DEPTH, Shape, TypeId};
use super::table::{Size, TypeTable};
use crate::ValueType;
use crate::attr::value_type::FloatAggregate;

impl TypeTable {
    /// Call it once every struct has been defined. Identities hold within this table.
    pub(crate) fn summary(&mut self, id: TypeId) -> ValueType {
        self.summary_as(id, id.0 as u64)
    }

    pub(crate) fn summary_as(&mut self, id: TypeId, identity: u64) -> ValueType {
        match *self.shape(id) {
            Shape::Vector { lanes, scalable, element } => {
                let element = self.scalar_summary(element, identity);
                if scalable { element.scalable_vector(lanes) } else { element.vector(lanes) }
            }
            _ => self.scalar_summary(id, identity),
        }
    }

    /// An identity for a literal pair of scalars that is the same in every table. C passes complex
    /// numbers and two results so, and a library function's prototype must be recognised.
    fn pair_identity(&self, id: TypeId) -> Option<u64> {
        let (is_array, parts) = match self.shape(id) {
            Shape::Array { length: 2, element } => (true, [*element; 2]),
            Shape::Struct { packed: false, fields } => (false, (**fields).try_into().ok()?),
            _ => return None,
        };
        // Each is below 2^24.
        let [first, second] = parts.map(|part| match self.shape(part) {
            Shape::Pointer { address_space: 0, pointee: None } => Some(0),
            Shape::Integer(width) => Some(KEYWORDS.len() + *width as usize),
            float @ Shape::Float(_) => Some(1 + KEYWORDS.iter().position(|(_, it)| it == float)?),
            _ => None,
        });
        Some(1 << 63 | u64::from(is_array) << 48 | (first? as u64) << 24 | second? as u64)
    }

    fn scalar_summary(&mut self, id: TypeId, identity: u64) -> ValueType {
        let identity = self.pair_identity(id).unwrap_or(identity);
        match *self.shape(id) {
            Shape::Void => ValueType::VOID,
            Shape::Integer(width) => ValueType::integer(width),
            Shape::Byte(width) => ValueType::byte(width),
            Shape::Float(kind) => ValueType::float(kind),
            Shape::Pointer { address_space, .. } => ValueType::pointer(address_space),
            Shape::Struct { .. } if self.is_all_floats(id) => {
                ValueType::of_floats(identity, FloatAggregate::Struct)
            }
            _ if self.is_all_floats(id) => ValueType::of_floats(identity, FloatAggregate::Array),
            _ => match self.size(id) {
                Size::None => ValueType::without_size(identity),
                Size::Fixed | Size::Scalable => ValueType::aggregate(identity),
            },
        }
    }

    fn is_all_floats(&self, id: TypeId) -> bool {
        let element = match self.shape(id) {
            Shape::Struct { fields, .. } if fields.iter().all(|field| *field == fields[0]) => {
                fields.first().copied()
            }
            _ => core::iter::successors(Some(id), |id| match self.shape(*id) {
                Shape::Array { element, .. } => Some(*element),
                _ => None,
            })
            .take(MAX_DEPTH)
            .last(),
        };
        let lane = element.map(|id| match self.shape(id) {
            Shape::Vector { element, .. } => *element,
            _ => id,
        });
        lane.is_some_and(|id| matches!(self.shape(id), Shape::Float(_)))
    }

    fn size(&mut self, root: TypeId) -> Size {
        let mut sizes = core::mem::take(&mut self.sizes);
        let size = self
            .fold_parts(root, &mut sizes, Size::None, |id, sizes| self.size_from_parts(id, sizes));
        self.sizes = sizes;
        size
    }

    fn size_from_parts(&self, id: TypeId, sizes: &HashMap<TypeId, Size>) -> Size {
        let parts = self.parts(id);
        let widest = parts.iter().map(|part| sizes[part]).max().unwrap_or(Size::Fixed);
        match self.shape(id) {
            Shape::Void | Shape::Label | Shape::Metadata | Shape::Token => Size::None,
            Shape::Function { .. } => Size::None,
            Shape::Named(_) | Shape::Unnamed(_) if !self.bodies.contains_key(&id) => Size::None,
            // Only its target knows, so it gets the benefit of the doubt.
            Shape::Target { .. } => Size::Fixed,
            Shape::Vector { scalable: true, .. } => Size::Scalable,
            Shape::Struct { .. } | Shape::Named(_) | Shape::Unnamed(_)
                if widest == Size::Scalable =>
            {
                // Fields have no offsets unless all are the same scalable vector.
                let is_vector = matches!(self.shape(parts[0]), Shape::Vector { .. });
                let is_tuple = is_vector && parts.iter().all(|part| *part == parts[0]);
                if is_tuple { Size::Scalable } else { Size::None }
            }
            _ => widest,
        }
    }
}
