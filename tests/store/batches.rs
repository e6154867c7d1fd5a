//! What a batch leaves in its context, and batches on long lists and wide sets.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use irattr::{Attr, AttrBuilder, AttrList, AttrMask, AttrSet, Context, Kind, Place};

use crate::model;

fn sized(bytes: u64) -> AttrBuilder {
    AttrBuilder::from([Attr::dereferenceable(bytes).unwrap()])
}

#[test]
fn a_batch_leaves_only_the_sets_of_its_result() {
    let rng = &mut Rng::with_seed(1);
    let (ctx, other) = (Context::new(), Context::new());
    let mut list = AttrList::new();
    for round in 0..400 {
        if round % 10 == 0 {
            list = Context::new().import(&list);
        }
        let mut editor = list.edit(&ctx);
        for _ in 0..12 {
            let (place, attrs) = (model::place(rng), model::attrs(rng));
            let foreign = &other.intern(&model::builder(&attrs));
            _ = match rng.u8(..12) {
                0 => editor.add_all(place, foreign),
                1 => editor.remove(place, &model::mask(&attrs)),
                2 => editor.remove(place, model::attr(rng).kind().unwrap_or(Kind::BY_VAL)),
                3 => editor.set(place, foreign),
                4 => editor.copy(model::place(rng), place),
                5 => editor.remove_param(rng.u32(..8)),
                6 => editor.clear(Place::Param(u32::MAX)).insert_param(1, foreign).unwrap(),
                7 => editor.permute_params([2, 0, 0, 7, 1, 3, 4]),
                _ => editor.add(place, model::attr(rng)),
            };
        }
        let result = editor.finish();
        drop(editor);
        list = result;
        let distinct: HashSet<_> = list.iter().map(|(_, set)| set).collect();
        assert_eq!(ctx.stats().sets(), distinct.len());
    }
}

#[test]
fn a_batch_that_is_undone_or_abandoned_interns_nothing() {
    let (ctx, empty) = (Context::new(), AttrList::new());
    let mut editor = empty.edit(&ctx);
    _ = editor.add(Place::Param(9), Attr::NON_NULL).add(Place::Return, Attr::string("k", ""));
    drop(editor.clone());
    _ = editor.remove(Place::Param(9), Kind::NON_NULL).remove(Place::Return, "k");
    assert!(editor.finish().is_empty());
    assert_eq!(ctx.stats().sets(), 0);
}

#[test]
fn a_parameter_that_a_batch_has_emptied_may_be_pushed_off_the_end() {
    let (ctx, empty, last) = (Context::new(), AttrList::new(), Place::Param(u32::MAX));
    let mut editor = empty.edit(&ctx);
    _ = editor.add(last, Attr::NON_NULL).remove(last, Kind::NON_NULL);
    assert!(editor.insert_param(0, AttrSet::new()).unwrap().finish().is_empty());
}

/// Long enough for the editor to put off changes in the middle.
#[test]
fn batches_on_a_long_list_behave_like_a_vec() {
    let rng = &mut Rng::with_seed(2);
    let ctx = Context::new();
    let mut expected: Vec<u64> = (0..300).map(|n| n % 3).collect();
    let build = |sizes: &[u64]| {
        let places = (0..).map(Place::Param).zip(sizes).filter(|(_, bytes)| **bytes > 0);
        let sets: Vec<_> = places.map(|(at, bytes)| (at, ctx.intern(&sized(*bytes)))).collect();
        AttrList::from_sets(&ctx, sets.into_iter().rev())
    };
    let mut list = build(&expected);
    for round in 0..60 {
        let mut editor = list.edit(&ctx);
        for _ in 0..40 {
            let (n, from) = (rng.usize(..expected.len()), rng.usize(..expected.len()));
            let (place, bytes) = (Place::Param(n as u32), rng.u64(1..5 + 10 * round));
            match rng.u8(..12) {
                0 => (editor.remove_param(n as u32), _ = expected.remove(n)),
                1 => {
                    let other = Context::new();
                    let inserted = editor.insert_param(n as u32, other.intern(&sized(bytes)));
                    (inserted.unwrap(), expected.insert(n, bytes))
                }
                2 => (editor.copy(Place::Param(from as u32), place), expected[n] = expected[from]),
                3..5 => (editor.clear(place), expected[n] = 0),
                5..7 => (editor.remove(place, Kind::DEREFERENCEABLE), expected[n] = 0),
                _ => (editor.add_all(place, &sized(bytes)), expected[n] = bytes),
            };
            let probed = rng.usize(..expected.len());
            let found = editor.get(Place::Param(probed as u32)).dereferenceable();
            assert_eq!(found.unwrap_or(0), expected[probed]);
        }
        list = editor.finish();
        assert!(AttrList::ptr_eq(&list, &build(&expected)), "round {round}");
    }
}

#[test]
fn an_editor_finds_the_first_place_that_has_a_kind_now() {
    let ctx = Context::new();
    let plain = &ctx.intern(&AttrBuilder::from([Attr::NO_UNDEF]));
    let mut list = AttrList::from_sets(&ctx, (0..200).map(|n| (Place::Param(2 * n), plain)));
    list.add(&ctx, Place::Param(20), Attr::RETURNED);
    let mut editor = list.edit(&ctx);
    assert_eq!(editor.find(Kind::RETURNED), Some(Place::Param(20)));
    assert_eq!(editor.clear(Place::Param(20)).find(Kind::RETURNED), None);
    for n in [390, 31, 30, 3] {
        let found = editor.add(Place::Param(n), Attr::RETURNED).find(Kind::RETURNED);
        assert_eq!(found, Some(Place::Param(n)));
    }
}

/// Wide enough for the editor to queue its strings.
#[test]
fn batches_on_a_wide_set_behave_like_a_map() {
    let rng = &mut Rng::with_seed(3);
    let (ctx, place) = (Context::new(), Place::Function);
    let (mut list, mut expected) = (AttrList::new(), BTreeMap::new());
    for _ in 0..20 {
        let (mut editor, mut is_cold) = (list.edit(&ctx), list.has(place, Kind::COLD));
        for step in 0..200 {
            let (key, value) = (rng.u32(..300).to_string(), rng.u32(..3).to_string());
            let attr = Attr::string(&key, &value);
            match rng.u8(..8) {
                0 => (editor.remove(place, &key), _ = expected.remove(&key)),
                1 => {
                    is_cold = false;
                    let mut mask = AttrMask::from([Kind::COLD]);
                    (editor.remove(place, &*mask.add_string(&key)), _ = expected.remove(&key))
                }
                2 => {
                    is_cold = true;
                    let both = AttrBuilder::from([attr, Attr::COLD]);
                    (editor.add_all(place, &both), _ = expected.insert(key, value))
                }
                _ => (editor.add(place, attr), _ = expected.insert(key, value)),
            };
            if rng.u8(..30) == 0 || step == 199 {
                let pairs = expected.iter().map(|(key, value)| (key.as_bytes(), value.as_bytes()));
                assert!(editor.get(place).strings().eq(pairs));
                assert_eq!(editor.get(place).has(Kind::COLD), is_cold);
            }
        }
        expected.insert("last".to_owned(), String::new());
        list = editor.add(place, Attr::string("last", "")).finish();
        assert_eq!(list.get(place).strings().len(), expected.len());
    }
    assert!(expected.len() > 150);
}
