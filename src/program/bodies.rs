//! Which functions have a call that passes or returns a vector or an aggregate.
//!
//! x86 may refuse to inline such a function into one with more features, since the value could move
//! to other registers. A function that calls one counts too, because it gains that call if the
//! inner one is inlined first.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashSet};

use super::linking::Named;
use crate::module::{Callee, Module, Site};
use crate::triple::{Arch, Triple};
use crate::{Kind, Place};

/// The hash of a function's name. Two that collide cost at most a needless warning.
type Node = u64;

/// The call graph of a program.
#[derive(Clone, Debug, Default)]
pub(super) struct Bodies {
    hasher: DefaultHashBuilder,
    graph: Graph,
    /// Worked out when it is first needed, which in most programs is never.
    vector_passers: OnceLock<HashSet<Node>>,
}

#[derive(Clone, Debug, Default)]
struct Graph {
    /// The functions that have such a call themselves.
    roots: Vec<Node>,
    /// Each callee with a caller that is no root.
    edges: Vec<(Node, Node)>,
}

impl Bodies {
    /// Notes the calls of the program's module number `index`.
    pub(super) fn add(&mut self, module: &Module, index: usize) {
        // No other target asks. A module without one may be for any.
        let arch = module.triple().map_or(Arch::Unknown, |triple| Triple::parse(triple).arch);
        if matches!(arch, Arch::X86 | Arch::X86_64 | Arch::Unknown) {
            self.graph.add(module, |named| node(&self.hasher, named, Some(index)));
            self.vector_passers.take();
        }
    }

    /// Returns the test for the callees of `module`, which need not be one of the program's.
    pub(super) fn vector_passers_seen_from(&self, module: &Module) -> impl Fn(Named<'_>) -> bool {
        let in_program = self.vector_passers.get_or_init(|| self.graph.clone().reaching_roots());
        let node = |named: Named<'_>| node(&self.hasher, named, None);
        let mut own = Graph::default();
        own.add(module, node);
        let callees = own.edges.iter().map(|&(callee, _)| callee);
        own.roots.extend(callees.filter(|callee| in_program.contains(callee)));
        let in_module = own.reaching_roots();
        move |named| in_module.contains(&node(named)) || in_program.contains(&node(named))
    }
}

/// A local function is told apart by the number of its `module`.
fn node(hasher: &DefaultHashBuilder, named: Named<'_>, module: Option<usize>) -> Node {
    match &*named.symbol() {
        [] => hasher.hash_one((module, named.index)),
        symbol => hasher.hash_one(symbol),
    }
}

impl Graph {
    fn add(&mut self, module: &Module, node: impl Fn(Named<'_>) -> Node) {
        let named = |callee| Named::of(module, callee);
        let functions = 0..module.functions().len();
        let nodes =
            Vec::from_iter(functions.map(|index| named(Callee::Function(index)).map(&node)));
        let target = |site: &Site| match site.callee()? {
            Callee::Function(index) => nodes[index],
            other => named(other).map(&node),
        };
        for (function, &caller) in module.functions().iter().zip(&nodes) {
            // The calls in a body that is never inlined stay where they are.
            let Some(caller) =
                caller.filter(|_| !function.attrs().has(Place::Function, Kind::NO_INLINE))
            else {
                continue;
            };
            if function.calls().iter().any(|site| passes_vectors(module, site)) {
                self.roots.push(caller);
            } else {
                let callees =
                    HashSet::<Node>::from_iter(function.calls().iter().filter_map(target));
                self.edges.extend(callees.into_iter().map(|callee| (callee, caller)));
            }
        }
        let aliases = (0..module.aliases().len()).filter_map(|index| named(Callee::Alias(index)));
        self.edges.extend(aliases.filter_map(|alias| Some((nodes[alias.index]?, node(alias)))));
    }

    /// The roots, and all that call one, however indirectly.
    fn reaching_roots(mut self) -> HashSet<Node> {
        self.edges.sort_unstable();
        let mut reached = HashSet::new();
        while let Some(node) = self.roots.pop() {
            if reached.insert(node) {
                let from = &self.edges[self.edges.partition_point(|&(callee, _)| callee < node)..];
                let edges = from.iter().take_while(|&&(callee, _)| callee == node);
                self.roots.extend(edges.map(|&(_, caller)| caller));
            }
        }
        reached
    }
}

fn passes_vectors(module: &Module, call: &Site) -> bool {
    let is_intrinsic = module.callee_of(call).is_some_and(|callee| callee.is_intrinsic());
    !is_intrinsic && call.signature().is_none_or(|signature| signature.has_vector_or_aggregate())
}
