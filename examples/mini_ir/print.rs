//! Prints a module as LLVM IR.

use irattr::text::{Groups, Printer};
use irattr::{AttrList, Place};

use crate::ir::{Module, Value};

struct Sites<'m> {
    printer: Printer<'m>,
    groups: Groups,
}

impl<'m> Sites<'m> {
    /// What a declaration and a call have in common: `void @name(ptr nonnull %p) #0`.
    fn spell(&mut self, name: &str, values: &[Value], attrs: &'m AttrList) -> String {
        let value =
            |(index, Value { ty, name }): (u32, &Value)| match attrs.get(Place::Param(index)) {
                set if set.is_empty() => format!("{ty} %{name}"),
                set => format!("{ty} {} %{name}", self.printer.print(set)),
            };
        let values: Vec<_> = (0..).zip(values).map(value).collect();
        let group = self.groups.number(attrs.get(Place::Function)).map(|n| format!(" #{n}"));
        format!("void @{name}({}){}", values.join(", "), group.unwrap_or_default())
    }
}

pub(crate) fn print(module: &Module) -> String {
    let spell_type = |id| Some(format!("%{}", module.structs.get(id as usize)?.name));
    let mut sites = Sites { printer: Printer::new().type_hook(spell_type), groups: Groups::new() };
    let mut text = String::new();
    for ty in &module.structs {
        text += &format!("%{} = type {{ {} }}\n\n", ty.name, ty.fields.join(", "));
    }
    for function in &module.functions {
        let header = sites.spell(&function.name, &function.params, &function.attrs);
        if function.is_extern {
            text += &format!("declare {header}\n\n");
            continue;
        }
        text += &format!("define {header} {{\n");
        for call in &function.calls {
            text += &format!("  call {}\n", sites.spell(&call.callee, &call.args, &call.attrs));
        }
        text += "  ret void\n}\n\n";
    }
    text + &sites.groups.print(&sites.printer)
}
