//! The static variables, imports and types that are declared inside a function.
//!
//! Debug information once listed them in the compilation unit, and now does so in the function. A
//! verifier that finds one in the wrong list strips all debug information. So variables and imports
//! move to the other list. Types are taken out of theirs, and stay wherever they are used.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::converter::Converter;
use crate::releases::Change;

const FUNCTION: &[u8] = b"!DISubprogram";
const UNIT: &[u8] = b"!DICompileUnit";
const VARIABLE: &[u8] = b"!DIGlobalVariableExpression";
const IMPORT: &[u8] = b"!DIImportedEntity";

const FUNCTION_LIST: &str = "retainedNodes";
const UNIT_LISTS: [&str; 4] = ["enums", "retainedTypes", "globals", "imports"];

/// The number of a function or a unit, and the field that has one of its lists.
type List = (u64, &'static str);

/// What is to change in a list.
#[derive(Default)]
struct Revision {
    /// The tuple that it was, if some of that has to go.
    thinned: Option<u64>,
    added: Vec<u64>,
}

#[derive(Default)]
struct Moves {
    revisions: BTreeMap<List, Revision>,
    /// What stays of each tuple that has been looked at, if not all does.
    staying: HashMap<u64, Option<Vec<Vec<u8>>>>,
    /// The function that each scope lies in.
    functions: HashMap<u64, Option<u64>>,
}

impl Converter<'_> {
    pub(super) fn move_local_entities(&mut self) {
        let (kind, fields) = if self.target.has(Change::LOCALS_IN_FUNCTIONS) {
            (UNIT, &UNIT_LISTS[..])
        } else {
            (FUNCTION, &[FUNCTION_LIST][..])
        };
        let mut moves = Moves::default();
        let owners = self.nodes.numbered.iter().filter(|(_, node)| node.kind == kind);
        for owner in Vec::from_iter(owners.map(|(number, _)| *number)) {
            for &field in fields {
                let Some(tuple) = self.reference(owner, field) else { continue };
                if !moves.staying.contains_key(&tuple) {
                    let staying = self.thin(owner, tuple, &mut moves);
                    moves.staying.insert(tuple, staying);
                }
                if moves.staying[&tuple].is_some() {
                    moves.revisions.entry((owner, field)).or_default().thinned = Some(tuple);
                }
            }
        }
        self.write_lists(&moves);
    }

    fn kind_of(&self, number: u64) -> &[u8] {
        self.nodes.numbered.get(&number).map_or(b"", |node| node.kind)
    }

    /// The node that a field of the node `number` refers to.
    fn reference(&self, number: u64, field: &str) -> Option<u64> {
        self.items(number).iter().find(|item| item.label == field.as_bytes())?.reference()
    }

    /// Finds a new list for each item of `tuple` that cannot stay in it, and returns the others.
    fn thin(&mut self, owner: u64, tuple: u64, moves: &mut Moves) -> Option<Vec<Vec<u8>>> {
        let (items, mut staying) = (self.items(tuple), Vec::new());
        let unit = self.reference(owner, "unit");
        for item in &items {
            let misplaced = item.reference().and_then(|entity| {
                Some((entity, self.new_list(entity, unit, &mut moves.functions)?))
            });
            match misplaced {
                None => staying.push(self.text(item.span()).to_vec()),
                Some((entity, Some(list))) => {
                    moves.revisions.entry(list).or_default().added.push(entity)
                }
                Some((_, None)) => self.output.count_dropped("the listing of a local type"),
            }
        }
        (staying.len() < items.len()).then_some(staying)
    }

    /// Returns `None` if `entity` can stay where it is, and otherwise where it goes, if anywhere.
    fn new_list(
        &self,
        entity: u64,
        unit: Option<u64>,
        functions: &mut HashMap<u64, Option<u64>>,
    ) -> Option<Option<List>> {
        let kind = self.kind_of(entity);
        if self.target.has(Change::LOCALS_IN_FUNCTIONS) {
            // A unit may retain the declaration of a function.
            let function = self.function_around(entity, functions).filter(|_| kind != FUNCTION)?;
            return Some(matches!(kind, VARIABLE | IMPORT).then_some((function, FUNCTION_LIST)));
        }
        match kind {
            b"!DILocalVariable" | b"!DILabel" => None,
            IMPORT if self.target.has(Change::IMPORTS_IN_FUNCTIONS) => None,
            IMPORT => Some(unit.map(|unit| (unit, "imports"))),
            VARIABLE => Some(unit.map(|unit| (unit, "globals"))),
            _ => Some(None),
        }
    }

    fn function_around(&self, entity: u64, known: &mut HashMap<u64, Option<u64>>) -> Option<u64> {
        let (mut passed, mut next) = (Vec::new(), Some(entity));
        let function = loop {
            let Some(scope) = next else { break None };
            if let Some(function) = known.get(&scope) {
                break *function;
            }
            // Until the answer is known, so that a circle ends.
            known.insert(scope, None);
            passed.push(scope);
            next = match self.kind_of(scope) {
                FUNCTION => break Some(scope),
                VARIABLE => self.reference(scope, "var"),
                _ => self.reference(scope, "scope"),
            };
        };
        known.extend(passed.into_iter().map(|scope| (scope, function)));
        function
    }

    /// Equal tuples are one node, which may have other uses. So each list gets a new one.
    fn write_lists(&mut self, moves: &Moves) {
        let mut next =
            self.nodes.numbered.last_key_value().map_or(0, |(last, _)| u128::from(*last) + 1);
        let mut written = HashMap::new();
        for (&(owner, field), Revision { thinned, added }) in &moves.revisions {
            let Some(node) = self.nodes.numbered.get(&owner) else { continue };
            let (fields, close) = node.items(&self.grammar.lexer);
            let old = fields.iter().find(|item| item.label == field.as_bytes());
            let tuple = old.and_then(|old| old.reference());
            let number = *written.entry((tuple, added)).or_insert_with(|| {
                let mut items =
                    thinned.and_then(|it| moves.staying[&it].clone()).unwrap_or_else(|| {
                        let items = tuple.map(|tuple| self.items(tuple)).unwrap_or_default();
                        items.iter().map(|item| self.text(item.span()).to_vec()).collect()
                    });
                items.extend(added.iter().map(|entity| format!("!{entity}").into_bytes()));
                let start = format!("!{next} = !{{");
                self.output.append([start.as_bytes(), &items.join(&b", "[..]), b"}"].concat());
                next += 1;
                next - 1
            });
            match old {
                Some(old) => self.output.replace(old.span(), format!("!{number}")),
                None => self.output.insert(close.start, format!(", {field}: !{number}")),
            }
        }
    }
}
