//! A type as LLVM prints it.

use alloc::format;
use alloc::string::String;
use core::fmt::{self, Write};

use super::role::Role;
use super::shape::{KEYWORDS, MAX_DEPTH, Shape, TypeId};
use super::table::TypeTable;
use crate::attr::escape::write_escaped;
use crate::{Error, ErrorKind, Type};

/// Bitcode shares types, so a few bytes of it can stand for an enormous spelling.
const MAX_LENGTH: usize = 1 << 20;

struct Speller<'a> {
    table: &'a TypeTable,
    out: String,
    depth: usize,
    /// Set when writing stops at a type that may not stand where it does.
    refused: Option<Role>,
}

impl TypeTable {
    /// Fails for what would not read back, which bitcode and old text can describe.
    pub(crate) fn spell(&mut self, id: TypeId) -> Result<Type, Error> {
        if let Some(known) = self.spellings.get(&id) {
            return Ok(known.clone());
        }
        let mut speller = Speller { table: self, out: String::new(), depth: 0, refused: None };
        speller.write(id, Some(Role::Value)).map_err(|fmt::Error| match speller.refused {
            Some(role) => Error::of(
                ErrorKind::InvalidValue,
                format!("an attribute holds a type that cannot be {}", role.name()),
            ),
            None if speller.depth > MAX_DEPTH => Error::of(
                ErrorKind::Limit,
                format!("types are nested over the limit of {MAX_DEPTH} levels"),
            ),
            None => Error::of(
                ErrorKind::Limit,
                format!("a type's spelling is over the limit of {MAX_LENGTH} bytes"),
            ),
        })?;
        let ty = Type::from_canonical(&speller.out);
        self.spend(ty.spelling().map_or(0, str::len))?;
        self.spellings.insert(id, ty.clone());
        self.spelled_ids.insert(ty.clone(), id);
        Ok(ty)
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), Error> {
        self.budget.as_mut().map_or(Ok(()), |budget| budget.spend(bytes))
    }

    /// The inverse of [`spell`](Self::spell).
    pub(crate) fn spelled_id(&self, ty: &Type) -> Option<TypeId> {
        self.spelled_ids.get(ty).copied()
    }
}

impl Speller<'_> {
    fn write(&mut self, id: TypeId, role: Option<Role>) -> fmt::Result {
        self.depth += 1;
        self.refused = role.filter(|role| !role.allows(self.table.shape(id)));
        if self.depth > MAX_DEPTH || self.refused.is_some() {
            return Err(fmt::Error);
        }
        self.write_shape(id)?;
        self.depth -= 1;
        if self.out.len() > MAX_LENGTH { Err(fmt::Error) } else { Ok(()) }
    }

    fn write_shape(&mut self, id: TypeId) -> fmt::Result {
        match self.table.shape(id) {
            Shape::Integer(width) => write!(self.out, "i{width}"),
            Shape::Byte(width) => write!(self.out, "b{width}"),
            Shape::Pointer { address_space: 0, .. } => self.out.write_str("ptr"),
            Shape::Pointer { address_space, .. } => {
                write!(self.out, "ptr addrspace({address_space})")
            }
            Shape::Vector { lanes, scalable, element } => {
                write!(self.out, "<{}{lanes}", if *scalable { "vscale x " } else { "" })?;
                self.write_list(" x ", &[*element], Some(Role::Lane), ">")
            }
            Shape::Array { length, element } => {
                write!(self.out, "[{length}")?;
                self.write_list(" x ", &[*element], Some(Role::Element), "]")
            }
            Shape::Struct { packed, fields } => match (packed, fields.is_empty()) {
                (false, true) => self.out.write_str("{}"),
                (true, true) => self.out.write_str("<{}>"),
                (false, false) => self.write_list("{ ", fields, Some(Role::Field), " }"),
                (true, false) => self.write_list("<{ ", fields, Some(Role::Field), " }>"),
            },
            Shape::Named(spelling) => self.out.write_str(spelling),
            Shape::Unnamed(position) => {
                write!(self.out, "%{}", self.table.numbers.get(&id).unwrap_or(position))
            }
            Shape::Function { result, params, variadic } => {
                self.write(*result, Some(Role::Result))?;
                let end = match (variadic, params.is_empty()) {
                    (false, _) => ")",
                    (true, true) => "...)",
                    (true, false) => ", ...)",
                };
                self.write_list(" (", params, Some(Role::Param), end)
            }
            Shape::Target { name, types, integers } => {
                self.out.write_str("target(\"")?;
                write_escaped(&mut self.out, name)?;
                self.write_list(if types.is_empty() { "\"" } else { "\", " }, types, None, "")?;
                integers.iter().try_for_each(|integer| write!(self.out, ", {integer}"))?;
                self.out.write_str(")")
            }
            shape => {
                let keyword = KEYWORDS.iter().find(|(_, named)| named == shape);
                self.out.write_str(keyword.ok_or(fmt::Error)?.0)
            }
        }
    }

    fn write_list(
        &mut self,
        start: &str,
        types: &[TypeId],
        role: Option<Role>,
        end: &str,
    ) -> fmt::Result {
        self.out.push_str(start);
        for (n, id) in types.iter().enumerate() {
            self.out.push_str(if n == 0 { "" } else { ", " });
            self.write(*id, role)?;
        }
        self.out.write_str(end)
    }
}
