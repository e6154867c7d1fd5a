//! Prints the workload file for the modules named on the command line. `make.sh` runs it.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;

use irattr::module::Reader;
use irattr::module::{Function, Module, Site};
use irattr::{Context, Place};

/// Numbers distinct lines in order of arrival, and prints each once.
#[derive(Default)]
struct Lines(HashMap<String, usize>);

impl Lines {
    fn number(&mut self, line: String) -> usize {
        let next = self.0.len();
        *self.0.entry(line).or_insert_with_key(|line| {
            println!("{line}");
            next
        })
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let ctx = Context::new();
    let mut modules = Vec::new();
    for path in std::env::args_os().skip(1) {
        modules.extend(Reader::new().signatures(false).read(&ctx, std::fs::read(path)?)?);
    }

    let (mut sets, mut lists) = (Lines::default(), Lines::default());
    let (mut structs, mut sites) = (BTreeSet::new(), Vec::new());
    for list in
        modules.iter().flat_map(Module::functions).flat_map(Function::sites).map(Site::attrs)
    {
        let mut line = "list".to_owned();
        for (place, set) in list.iter() {
            let spellings = set.types().filter_map(|(_, ty)| ty.spelling());
            structs.extend(spellings.filter(|spelling| spelling.starts_with('%')));
            let (class, position) = match place {
                Place::Function => ("fn", 0),
                Place::Return => ("value", 1),
                Place::Param(n) => ("value", n + 2),
            };
            line += &format!(" {position} {}", sets.number(format!("{class} {set}")));
        }
        sites.push(lists.number(line).to_string());
    }
    structs.iter().for_each(|name| println!("struct {name}"));
    sites.chunks(24).for_each(|chunk| println!("sites {}", chunk.join(" ")));
    Ok(())
}
