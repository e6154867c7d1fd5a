//! The attributes that are neither strings nor types, which go through LLVM's printer and parser.
//!
//! The C API cannot show a `range`, make an `initializes`, or name a kind, and what its integers
//! mean changes between releases without notice. Text has none of these faults. Each distinct set
//! takes this way once.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use hashbrown::HashMap;

use super::context::LlvmContext;
use super::functions::AttributeRef;
use crate::text::Parser;
use crate::{AttrBuilder, Error, ErrorKind, OnUnknown, Place, Route};

#[derive(Default)]
pub(super) struct Words {
    read: HashMap<(Place, Vec<AttributeRef>), AttrBuilder>,
    made: HashMap<(Place, String), Vec<AttributeRef>>,
}

/// One parameter is as good as another.
fn sort_of(place: Place) -> Place {
    if let Place::Param(_) = place { Place::Param(0) } else { place }
}

fn refusal(text: &str, cause: &str) -> Error {
    Error::of(ErrorKind::Unsupported, format!("the library refuses `{text}`: {cause}"))
}

impl Words {
    pub(super) fn read(
        &mut self,
        llvm: &LlvmContext,
        place: Place,
        attributes: Vec<AttributeRef>,
    ) -> Result<AttrBuilder, Error> {
        let key = (sort_of(place), attributes);
        if let Some(attrs) = self.read.get(&key) {
            return Ok(attrs.clone());
        }
        let text = print(llvm, &key.1)?;
        let attrs = Parser::new(place).route(Route::new().on_unknown(OnUnknown::Keep)).parse(text);
        // The position is in a text that the host never sees.
        let attrs = attrs.map_err(|error| Error::of(error.kind(), error.message()))?;
        self.read.insert(key, attrs.clone());
        Ok(attrs)
    }

    /// `text` is spelled for the library's release.
    pub(super) fn make(
        &mut self,
        llvm: &LlvmContext,
        place: Place,
        text: String,
    ) -> Result<Vec<AttributeRef>, Error> {
        let key = (sort_of(place), text);
        if let Some(attributes) = self.made.get(&key) {
            return Ok(attributes.clone());
        }
        let attributes = parse(llvm, key.0, &key.1)?;
        self.made.insert(key, attributes.clone());
        Ok(attributes)
    }
}

/// They are put on a parameter, where the printer spells any attribute in line.
fn print(llvm: &LlvmContext, attributes: &[AttributeRef]) -> Result<String, Error> {
    const DECLARATION: &str = "declare void @f(i8)";
    let index = Place::Param(0).to_llvm_index()?;
    let printed = llvm.with_module(DECLARATION, |module| {
        let function = llvm.sites(module).next().expect("it was declared");
        attributes.iter().for_each(|attribute| function.add(index, *attribute));
        function.print_from_params()
    });
    let printed = printed.map_err(|cause| refusal(DECLARATION, &cause))?;
    let words = printed.strip_prefix("i8").and_then(|rest| rest.strip_suffix(')'));
    let unexpected =
        || Error::of(ErrorKind::Unsupported, format!("cannot read the library's `({printed}`"));
    words.map(String::from).ok_or_else(unexpected)
}

/// They are put on a call, since the parser refuses `builtin` on a declaration. It does not ask
/// whether they suit the type.
fn parse(llvm: &LlvmContext, place: Place, text: &str) -> Result<Vec<AttributeRef>, Error> {
    let [function, result, param] = [Place::Function, Place::Return, Place::Param(0)]
        .map(|at| if at == place { text } else { "" });
    let call = format!("call {result} i8 @f(i8 {param} 0) {function}");
    let (module, index) =
        (format!("define i8 @f(i8) {{\n{call}\nret i8 0\n}}"), place.to_llvm_index()?);
    let made = llvm.with_module(&module, |module| {
        llvm.sites(module).last().expect("it has a call").attributes(index)
    });
    made.map_err(|cause| refusal(text, &cause))
}
