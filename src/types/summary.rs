//! A type as the rules see it.

use super::{MAX_DEPTH, Shape, TypeId, TypeTable};
use crate::ValueType;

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

    fn scalar_summary(&mut self, id: TypeId, identity: u64) -> ValueType {
        match *self.shape(id) {
            Shape::Void => ValueType::VOID,
            Shape::Integer(width) => ValueType::integer(width),
            Shape::Float(kind) => ValueType::float(kind),
            Shape::Pointer { address_space, .. } => ValueType::pointer(address_space),
            _ if self.is_all_floats(id) => ValueType::float_aggregate(identity),
            _ => {
                if self.is_sized(id) {
                    ValueType::aggregate(identity)
                } else {
                    ValueType::without_size(identity)
                }
            }
        }
    }

    fn is_all_floats(&self, id: TypeId) -> bool {
        let element = match self.shape(id) {
            Shape::Struct { fields, .. } if fields.iter().all(|field| *field == fields[0]) => {
                fields.first().copied()
            }
            _ => std::iter::successors(Some(id), |id| match self.shape(*id) {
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

    /// Names can chain without limit, so this keeps its own stack.
    fn is_sized(&mut self, root: TypeId) -> bool {
        let mut pending = vec![(root, false)];
        while let Some((id, parts_done)) = pending.pop() {
            if parts_done {
                let sized = match self.shape(id) {
                    Shape::Void | Shape::Label | Shape::Metadata | Shape::Token => false,
                    Shape::Function { .. } => false,
                    Shape::Named(_) | Shape::Unnamed(_) if !self.bodies.contains_key(&id) => false,
                    // Only its target knows, so it gets the benefit of the doubt.
                    Shape::Target { .. } => true,
                    _ => self.parts(id).iter().all(|part| self.sized[part]),
                };
                self.sized.insert(id, sized);
            } else if !self.sized.contains_key(&id) {
                // A struct that contains itself sees this, and so has no size.
                self.sized.insert(id, false);
                pending.push((id, true));
                pending.extend(self.parts(id).iter().map(|part| (*part, false)));
            }
        }
        self.sized[&root]
    }
}
