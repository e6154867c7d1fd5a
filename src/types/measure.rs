//! The size and alignment of a type under the module's data layout.

use hashbrown::HashMap;

use super::data_layout::Layout;
use super::shape::{Shape, TypeId};
use super::table::TypeTable;
use crate::{Align, FloatKind};

type Layouts = HashMap<TypeId, Option<Layout>>;

/// A tile of Intel's matrix unit.
const AMX_BYTES: u64 = 1024;
const AMX_ALIGN: Align = Align::from_log2(6).unwrap();

pub(super) fn float_bits(kind: FloatKind) -> u64 {
    match kind {
        FloatKind::HALF | FloatKind::BFLOAT => 16,
        FloatKind::FLOAT => 32,
        FloatKind::DOUBLE => 64,
        FloatKind::X86_FP80 => 80,
        _ => 128,
    }
}

impl TypeTable {
    /// Call it once every struct has been defined. `None` is a type without a fixed size, or of
    /// 2^64 bytes or more.
    pub(crate) fn layout(&mut self, root: TypeId) -> Option<Layout> {
        let mut known = core::mem::take(&mut self.layouts);
        let layout =
            self.fold_parts(root, &mut known, None, |id, known| self.layout_from_parts(id, known));
        self.layouts = known;
        layout
    }

    fn layout_from_parts(&self, id: TypeId, known: &Layouts) -> Option<Layout> {
        let data = &self.data_layout;
        match *self.shape(id) {
            Shape::Integer(width) | Shape::Byte(width) => data.integer(width.into()),
            Shape::Float(kind) => data.float(float_bits(kind)),
            Shape::Pointer { address_space, .. } => Some(data.pointer(address_space)?.1),
            Shape::X86Amx => Layout::padded(AMX_BYTES, AMX_ALIGN),
            Shape::Vector { lanes, scalable: false, element } => {
                data.vector(self.lane_bits(element)?.checked_mul(lanes.into())?)
            }
            Shape::Array { length, element } => {
                let element = known[&element]?;
                Layout::padded(element.size().checked_mul(length)?, element.align())
            }
            Shape::Struct { packed, ref fields } => self.struct_layout(fields, packed, known),
            Shape::Named(_) | Shape::Unnamed(_) => {
                self.struct_layout(self.bodies.get(&id)?, self.packed.contains(&id), known)
            }
            _ => None,
        }
    }

    /// Lanes have no padding between them: `<8 x i1>` is one byte.
    fn lane_bits(&self, lane: TypeId) -> Option<u64> {
        match *self.shape(lane) {
            Shape::Integer(width) | Shape::Byte(width) => Some(width.into()),
            Shape::Float(kind) => Some(float_bits(kind)),
            Shape::Pointer { address_space, .. } => {
                Some(self.data_layout.pointer(address_space)?.0)
            }
            _ => None,
        }
    }

    fn struct_layout(&self, fields: &[TypeId], packed: bool, known: &Layouts) -> Option<Layout> {
        let mut end = 0u64;
        let mut align = if packed { Align::ONE } else { self.data_layout.aggregate_align() };
        for field in fields {
            let field = known[field]?;
            if !packed {
                end = end.checked_next_multiple_of(field.align().bytes())?;
                align = align.max(field.align());
            }
            end = end.checked_add(field.size())?;
        }
        Layout::padded(end, align)
    }
}
