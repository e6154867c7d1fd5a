//! The type of an intrinsic, and the patterns of types in the tables of intrinsics.

use std::collections::BTreeMap;

/// A function's type, each part spelled as LLVM prints it.
#[derive(Clone)]
pub(super) struct Prototype {
    pub(super) result: String,
    pub(super) params: Vec<String>,
    pub(super) is_variadic: bool,
}

impl Prototype {
    pub(super) fn spelled(&self) -> String {
        let params =
            self.params.iter().map(String::as_str).chain(self.is_variadic.then_some("..."));
        format!("{} ({})", self.result, Vec::from_iter(params).join(", "))
    }

    pub(super) fn matches(&self, pattern: &str) -> bool {
        self.overloads(pattern).is_some()
    }

    /// The types that stand for `$0`, `$1` and so on, if this fits `pattern`.
    ///
    /// There `$` is any type, each `$0` the same one, and `$0:iI` one of [those sorts](sort_of).
    pub(super) fn overloads(&self, pattern: &str) -> Option<Vec<String>> {
        let (spelled, mut pieces) = (self.spelled(), pattern.split('$'));
        let mut rest = spelled.strip_prefix(pieces.next()?)?;
        let mut bound = BTreeMap::new();
        for piece in pieces {
            let end = piece.find(|it: char| it != ':' && !it.is_ascii_alphanumeric());
            let (name, literal) = piece.split_at(end.unwrap_or(piece.len()));
            let (number, sorts) = name.split_once(':').unwrap_or((name, ""));
            let (ty, after) = rest.split_at(type_length(rest));
            let is_other_sort =
                !sorts.is_empty() && sort_of(ty).is_some_and(|it| !sorts.contains(it));
            let conflicts =
                number.parse::<u32>().is_ok_and(|n| *bound.entry(n).or_insert(ty) != ty);
            rest = after.strip_prefix(literal).filter(|_| !is_other_sort && !conflicts)?;
        }
        rest.is_empty().then(|| bound.into_values().map(str::to_owned).collect())
    }
}

/// `ty` as it is written in the name of an intrinsic, if it is a scalar or a vector.
pub(super) fn mangled(ty: &str) -> Option<String> {
    if let Some((lanes, lane)) = vector(ty) {
        let start =
            lanes.strip_prefix("vscale x ").map_or(format!("v{lanes}"), |n| format!("nxv{n}"));
        return Some(start + &mangled(lane)?);
    }
    Some(match sort_of(ty)? {
        'i' => ty.to_owned(),
        'f' => FLOATS.iter().find(|(name, _)| *name == ty)?.1.to_owned(),
        _ => format!(
            "p{}",
            ty.strip_prefix("ptr addrspace(").map_or("0", |n| n.trim_end_matches(')'))
        ),
    })
}

/// Each with its form in a name.
const FLOATS: [(&str, &str); 7] = [
    ("half", "f16"),
    ("bfloat", "bf16"),
    ("float", "f32"),
    ("double", "f64"),
    ("x86_fp80", "f80"),
    ("fp128", "f128"),
    ("ppc_fp128", "ppcf128"),
];

/// `i` for an integer, `f` for a float and `p` for a `ptr`, or the capital for a vector of them.
fn sort_of(ty: &str) -> Option<char> {
    match vector(ty) {
        Some((_, lane)) => sort_of(lane).map(|sort| sort.to_ascii_uppercase()),
        None if ty.starts_with("ptr") => Some('p'),
        None if FLOATS.iter().any(|(name, _)| *name == ty) => Some('f'),
        None => ty.strip_prefix('i')?.parse::<u32>().ok().map(|_| 'i'),
    }
}

/// How many lanes `ty` has, and their type.
fn vector(ty: &str) -> Option<(&str, &str)> {
    let inside = ty.strip_prefix('<')?.strip_suffix('>').filter(|it| !it.starts_with('{'))?;
    inside.rsplit_once(" x ")
}

/// How much of `text` the type at its start takes.
fn type_length(text: &str) -> usize {
    let (bytes, mut depth) = (text.as_bytes(), 0usize);
    for at in 0..bytes.len() {
        match bytes[at..] {
            [b',' | b')' | b'>', ..] | [b' ', b'(' | b'}', ..] if depth == 0 => return at,
            [b'(' | b'[' | b'{' | b'<', ..] => depth += 1,
            [b')' | b']' | b'}' | b'>', ..] => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    bytes.len()
}
