//! A line-by-line parser, which hands over to irattr wherever attributes may stand.

use irattr::text::Parser;
use irattr::{AttrList, AttrSet, Place, Type};

use crate::ir::{Call, Function, Module, Struct, Value};

pub(crate) fn parse(source: &str) -> Result<Module, String> {
    let mut module = Module::default();
    for (number, line) in (1..).zip(source.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        parse_line(&mut module, line).map_err(|message| format!("line {number}: {message}"))?;
    }
    Ok(module)
}

fn parse_line(module: &mut Module, line: &str) -> Result<(), String> {
    let mut line = Line { rest: line, module };
    let (keyword, name) = (line.word()?, line.word()?);
    match &*keyword {
        "struct" => {
            let fields = line.rest.split_whitespace().map(str::to_owned).collect();
            module.structs.push(Struct { name, fields });
        }
        "fn" | "extern" => {
            let (params, attrs) = line.values(None)?;
            let is_extern = keyword == "extern";
            module.functions.push(Function { name, params, attrs, is_extern, calls: Vec::new() });
        }
        "call" => {
            let caller = module.functions.len().checked_sub(1).ok_or("a call needs a function")?;
            let (args, attrs) = line.values(Some(&line.module.functions[caller].params))?;
            module.functions[caller].calls.push(Call { callee: name, args, attrs });
        }
        _ => return Err(format!("unknown keyword `{keyword}`")),
    }
    Ok(())
}

fn word_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
}

struct Line<'a> {
    rest: &'a str,
    module: &'a Module,
}

impl<'a> Line<'a> {
    fn word(&mut self) -> Result<String, String> {
        let text = self.rest.trim_start();
        let word;
        (word, self.rest) = text.split_at(word_length(text.as_bytes()));
        if word.is_empty() { Err(format!("expected a word at `{text}`")) } else { Ok(word.into()) }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, mark: char) -> Result<(), String> {
        if self.eat(mark) { Ok(()) } else { Err(format!("expected `{mark}` at `{}`", self.rest)) }
    }

    fn attrs(&mut self, place: Place) -> Result<AttrSet, String> {
        let Module { ctx, structs, .. } = self.module;
        let mut parser = Parser::new(place).type_hook(|text| {
            let name = &text[..word_length(text)];
            let id = structs.iter().position(|known| known.name.as_bytes() == name);
            Ok((Type::from_id(id.ok_or("expected a struct")? as u64), name.len()))
        });
        let (attrs, used) = parser.parse_prefix(self.rest).map_err(|e| e.message().to_owned())?;
        self.rest = &self.rest[used..];
        Ok(ctx.intern(&attrs))
    }

    /// Reads parameters, or arguments from `scope`, and then the attributes that end the line.
    fn values(&mut self, scope: Option<&[Value]>) -> Result<(Vec<Value>, AttrList), String> {
        let (mut values, mut sets) = (Vec::new(), Vec::new());
        self.expect('(')?;
        while !self.eat(')') {
            let place = Place::Param(values.len() as u32);
            let ty = if scope.is_none() { self.word()? } else { String::new() };
            sets.push((place, self.attrs(place)?));
            self.expect('%')?;
            let name = self.word()?;
            values.push(match scope.map(|scope| scope.iter().find(|value| value.name == name)) {
                Some(found) => found.ok_or(format!("unknown value `%{name}`"))?.clone(),
                None => Value { ty, name },
            });
            self.eat(',');
        }
        sets.push((Place::Function, self.attrs(Place::Function)?));
        // irattr stops at a word that it does not know, which is ours to refuse.
        match self.rest.trim() {
            "" => Ok((values, AttrList::from_sets(&self.module.ctx, sets))),
            rest => Err(format!("expected an attribute at `{rest}`")),
        }
    }
}
