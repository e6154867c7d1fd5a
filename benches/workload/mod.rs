//! Real attribute lists as plain values, read from `sites.txt`.
//!
//! | Line | Meaning |
//! |---|---|
//! | `fn TEXT`, `value TEXT` | the next set, of a function or of a result or parameter |
//! | `list POSITION SET ...` | the next list; position 0 is the function, 1 the result |
//! | `struct NAME` | a named type that some set holds |
//! | `sites LIST ...` | the lists of the next functions and calls, in module order |

use irattr::{Attr, AttrBuilder, AttrList, Context, Place};

pub(crate) const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/workload/sites.txt");

/// The attributes of one function or call, in order of place.
pub(crate) type Site = Vec<(Place, Vec<Attr>)>;

pub(crate) struct Workload {
    pub(crate) lists: Vec<Site>,
    /// Indices into `lists`.
    pub(crate) sites: Vec<usize>,
}

impl Workload {
    pub(crate) fn load() -> Workload {
        let mut workload = Workload { lists: Vec::new(), sites: Vec::new() };
        let mut sets: Vec<Vec<Attr>> = Vec::new();
        for line in std::fs::read_to_string(FILE).unwrap().lines() {
            let (tag, rest) = line.split_once(' ').unwrap_or((line, ""));
            let numbers = rest.split_whitespace().map(|number| number.parse::<usize>().unwrap());
            match tag {
                "fn" | "value" => sets.push(rest.parse::<AttrBuilder>().unwrap().iter().collect()),
                "list" => {
                    let numbers: Vec<_> = numbers.collect();
                    let slots =
                        numbers.chunks(2).map(|pair| (place(pair[0]), sets[pair[1]].clone()));
                    workload.lists.push(slots.collect());
                }
                "sites" => workload.sites.extend(numbers),
                "#" | "struct" => {}
                _ => panic!("{FILE}: unknown line {line:?}"),
            }
        }
        workload
    }

    pub(crate) fn sites(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().map(|&list| &self.lists[list])
    }
}

fn place(position: usize) -> Place {
    match position {
        0 => Place::Function,
        1 => Place::Return,
        _ => Place::Param(position as u32 - 2),
    }
}

/// Builds a site as a front end would, with one builder for all its sets.
#[inline]
pub(crate) fn build(ctx: &Context, builder: &mut AttrBuilder, site: &Site) -> AttrList {
    let sets = site.iter().map(|(place, attrs)| {
        builder.clear().extend(attrs);
        (*place, ctx.intern(builder))
    });
    AttrList::from_sets(ctx, sets)
}

/// The bytes that `malloc` has handed out, its own overhead included. Only glibc tells.
pub(crate) fn heap_in_use() -> f64 {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // A counting allocator would slow every timed row.
        // SAFETY: `mallinfo2` takes nothing and returns plain numbers.
        let info = unsafe { libc::mallinfo2() };
        (info.uordblks + info.hblkhd) as f64
    }
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    f64::NAN
}
