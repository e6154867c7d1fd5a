//! Random edits, applied to lists and to a plain `Vec`.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use fastrand::Rng;
use irattr::{Attr, AttrList, Context, Kind, MemoryEffects, Place};

use crate::model::{self, Model, builder, mask, shares_a_name};

#[derive(Debug)]
enum Edit {
    Add(Place, Attr),
    AddAll(Place, Vec<Attr>),
    RemoveKind(Place, Kind),
    RemoveKey(Place, Vec<u8>),
    RemoveMask(Place, Vec<Attr>),
    Set(Place, Vec<Attr>),
    Clear(Place),
    Copy(Place, Place),
    Merge(Model),
    InsertParam(u32, Vec<Attr>),
    RemoveParam(u32),
    Permute(Vec<u32>),
}

fn random_edit(rng: &mut Rng, list: &Model) -> Edit {
    let place = model::place(rng);
    match rng.u8(..24) {
        0..8 => Edit::Add(place, model::attr(rng)),
        8..14 => {
            let present = rng.choice(&list.0).filter(|_| rng.u8(..4) > 0).cloned();
            let (place, attr) = present.unwrap_or_else(|| (place, model::attr(rng)));
            match attr.kind() {
                Some(kind) => Edit::RemoveKind(place, kind),
                None => Edit::RemoveKey(place, attr.key().unwrap().to_vec()),
            }
        }
        14 => Edit::AddAll(place, model::attrs(rng)),
        15 => Edit::RemoveMask(place, model::attrs(rng)),
        16 => Edit::Set(place, model::attrs(rng)),
        17 | 18 => Edit::Clear(place),
        19 => Edit::Copy(place, model::place(rng)),
        20 => {
            let mut other = Model::default();
            (0..3).for_each(|_| other.add(model::place(rng), model::attr(rng)));
            Edit::Merge(other)
        }
        21 => Edit::InsertParam(rng.u32(..10), model::attrs(rng)),
        22 => Edit::RemoveParam(rng.u32(..10)),
        _ => Edit::Permute((0..rng.u8(..10)).map(|_| rng.u32(..10)).collect()),
    }
}

fn apply_to_model(list: &mut Model, edit: &Edit) {
    match edit {
        Edit::Add(place, attr) => list.add(*place, attr.clone()),
        Edit::AddAll(place, attrs) => list.add_all(*place, attrs),
        Edit::RemoveKind(place, kind) => list.remove(*place, |attr| attr.kind() == Some(*kind)),
        Edit::RemoveKey(place, key) => list.remove(*place, |attr| attr.key() == Some(key)),
        Edit::RemoveMask(place, attrs) => list.remove(*place, |attr| shares_a_name(attrs, attr)),
        Edit::Set(place, attrs) => list.set(*place, attrs),
        Edit::Clear(place) => list.set(*place, &[]),
        Edit::Copy(from, to) => list.set(*to, &list.get(*from)),
        Edit::Merge(other) => other.0.iter().for_each(|(at, attr)| list.add(*at, attr.clone())),
        Edit::InsertParam(..) if !list.get(Place::Param(u32::MAX)).is_empty() => {}
        Edit::InsertParam(index, attrs) => {
            list.renumber(|old| vec![if old >= *index { old + 1 } else { old }]);
            list.set(Place::Param(*index), attrs);
        }
        Edit::RemoveParam(index) => list.renumber(|old| match old.cmp(index) {
            std::cmp::Ordering::Less => vec![old],
            std::cmp::Ordering::Equal => vec![],
            std::cmp::Ordering::Greater => vec![old - 1],
        }),
        Edit::Permute(sources) => list.renumber(|old| {
            (0..).zip(sources).filter(|(_, source)| **source == old).map(|(new, _)| new).collect()
        }),
    }
}

/// Lists and editors have the same methods, but for the context that a list's take first.
macro_rules! apply {
    ($target:expr, $edit:expr, $other:expr, $rng:expr $(, $ctx:expr)?) => {
        match $edit {
            Edit::Add(place, attr) => _ = $target.add($($ctx,)? *place, attr.clone()),
            Edit::AddAll(place, attrs) => _ = $target.add_all($($ctx,)? *place, &builder(attrs)),
            Edit::RemoveKind(place, kind) => _ = $target.remove($($ctx,)? *place, *kind),
            Edit::RemoveKey(place, key) => _ = $target.remove($($ctx,)? *place, key.as_slice()),
            Edit::RemoveMask(place, attrs) => _ = $target.remove($($ctx,)? *place, &mask(attrs)),
            Edit::Set(place, attrs) => {
                _ = $target.set($($ctx,)? *place, $other.intern(&builder(attrs)))
            }
            Edit::Clear(place) => _ = $target.clear($($ctx,)? *place),
            Edit::Copy(from, to) => _ = $target.copy($($ctx,)? *from, *to),
            Edit::Merge(list) => _ = $target.merge($($ctx,)? &list.build($other, $rng)),
            Edit::InsertParam(index, attrs) => {
                _ = $target.insert_param($($ctx,)? *index, $other.intern(&builder(attrs)))
            }
            Edit::RemoveParam(index) => _ = $target.remove_param($($ctx,)? *index),
            Edit::Permute(sources) => _ = $target.permute_params($($ctx,)? sources.iter().copied()),
        }
    };
}

fn assert_answers_match(list: &AttrList, expected: &Model, rng: &mut Rng) {
    let contents = list.iter().flat_map(|(place, set)| set.iter().map(move |attr| (place, attr)));
    assert_eq!(contents.collect::<Vec<_>>(), expected.0);
    assert_eq!(list.len(), expected.0.chunk_by(|a, b| a.0 == b.0).count());
    assert_eq!(list.is_empty(), expected.0.is_empty());

    let place = model::place(rng);
    let attrs = expected.get(place);
    let of_kind = |kind| attrs.iter().find(|attr| attr.kind() == Some(kind));
    for kind in Kind::all() {
        assert_eq!(list.has(place, kind), of_kind(kind).is_some(), "{kind} at {place}");
        assert_eq!(list.attr(place, kind), of_kind(kind).map(Attr::view));
    }
    assert_eq!(list.alignment(place).map(Attr::align).as_ref(), of_kind(Kind::ALIGN));
    assert_eq!(list.memory(), list.get(Place::Function).memory().unwrap_or(MemoryEffects::ANY));
    for key in model::KEYS {
        let value = attrs.iter().find(|attr| attr.key() == Some(key)).and_then(Attr::value);
        assert_eq!(list.get(place).string_bytes(key), value);
        assert_eq!(list.has_string(place, key), value.is_some());
    }
    let spellings: Vec<_> = attrs.iter().map(Attr::to_string).collect();
    assert_eq!(list.get(place).as_str(), spellings.join(" "));

    if let Some(kind) = model::attr(rng).kind() {
        let first = expected.0.iter().find(|(_, attr)| attr.kind() == Some(kind));
        assert_eq!(list.find(kind), first.map(|(place, _)| *place));
    }
}

fn check(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let contexts = [Context::new(), Context::new()];
    let hasher = RandomState::new();
    let mut pool = vec![(AttrList::new(), Model::default()); 6];

    for _ in 0..600 {
        let (mut list, mut expected) = rng.choice(&pool).unwrap().clone();
        let [ctx, other] = [rng.u8(..8) == 0, rng.bool()].map(|n| &contexts[usize::from(n)]);
        if rng.u8(..4) > 0 {
            let edit = random_edit(rng, &expected);
            apply_to_model(&mut expected, &edit);
            apply!(list, &edit, other, rng, ctx);
        } else {
            let mut editor = list.edit(ctx);
            for _ in 0..rng.u8(..6) {
                let edit = random_edit(rng, &expected);
                apply_to_model(&mut expected, &edit);
                apply!(editor, &edit, other, rng);
                let place = model::place(rng);
                assert_eq!(editor.get(place).iter().collect::<Vec<_>>(), expected.get(place));
            }
            list = editor.finish();
        }

        assert_answers_match(&list, &expected, rng);
        assert!(AttrList::ptr_eq(&ctx.import(&list), &expected.build(ctx, rng)));
        let twin = expected.build(other, rng);
        assert!(list == twin && hasher.hash_one(&list) == hasher.hash_one(&twin));
        drop(twin);
        for (held, its_model) in &pool {
            assert_eq!(list == *held, expected == *its_model);
        }
        let replaced = rng.usize(..pool.len());
        pool[replaced] = (list, expected);
    }

    for (list, expected) in &pool {
        assert_answers_match(list, expected, rng);
    }
    for ctx in &contexts {
        let is_own = |list: &&AttrList| list.context().is_some_and(|own| Context::ptr_eq(own, ctx));
        let lists: HashSet<_> = pool.iter().map(|(list, _)| list).filter(is_own).collect();
        let sets: HashSet<_> = lists.iter().copied().flatten().map(|(_, set)| set).collect();
        assert_eq!((ctx.stats().lists(), ctx.stats().sets()), (lists.len(), sets.len()));
    }
    drop(pool);
    assert!(contexts.iter().all(|ctx| ctx.stats().lists() + ctx.stats().sets() == 0));
}

#[test]
fn lists_behave_like_a_plain_vec() {
    (0..12).for_each(check);
}
