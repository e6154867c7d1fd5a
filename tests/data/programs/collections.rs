//! Collections, threads and derived traits.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
#[derive(Debug, Clone, PartialEq, PartialOrd)]
enum V {
    N(f64),
    S(String),
    L(Vec<V>),
}
fn main() {
    let mut m = HashMap::new();
    for (i, w) in "a b c a b a".split(' ').enumerate() {
        *m.entry(w).or_insert(0usize) += i;
    }
    let b: BTreeMap<_, _> = m.into_iter().collect();
    let n = Arc::new(Mutex::new(1u64));
    let k = n.clone();
    std::thread::spawn(move || *k.lock().unwrap() += 2).join().unwrap();
    let x = std::hint::black_box(2.5f32);
    println!(
        "{b:?} {n:?} {:?} {} {}",
        V::L(vec![V::N(0.1), V::S("x".into())]),
        x.max(f32::NAN).min(7.0).powi(2),
        x as u8
    );
}
