//! Builders, masks and the algebra of sets.

use fastrand::Rng;
use irattr::{Attr, AttrBuilder, AttrMask, Context, Kind, Place, Type};

use crate::model::{self, Model, builder, mask, shares_a_name};

fn in_print_order(attrs: impl IntoIterator<Item = Attr>) -> Vec<Attr> {
    let mut model = Model::default();
    attrs.into_iter().for_each(|attr| model.add(Place::Function, attr));
    model.get(Place::Function)
}

#[track_caller]
fn check(ctx: &Context, actual: &AttrBuilder, expected: impl IntoIterator<Item = Attr>) {
    let expected = in_print_order(expected);
    assert_eq!(actual.iter().collect::<Vec<_>>(), expected);
    assert_eq!(actual.len(), expected.len());
    assert!(irattr::AttrSet::ptr_eq(&ctx.intern(actual), &ctx.intern(&builder(&expected))));
}

#[test]
fn set_algebra_matches_a_plain_vec() {
    let (rng, ctx) = (&mut Rng::with_seed(1), &Context::new());
    for _ in 0..1000 {
        let [left, right] = [(); 2].map(|()| in_print_order(model::attrs(rng)));
        let (a, b) = (builder(&left), builder(&right));
        let kept = |keep: &dyn Fn(&Attr) -> bool| -> Vec<_> {
            left.iter().filter(|attr| keep(attr)).cloned().collect()
        };
        check(ctx, &a.union(&b), left.iter().chain(&right).cloned());
        check(ctx, &a.difference(&b), kept(&|attr| !right.contains(attr)));
        check(ctx, a.clone().remove(&mask(&right)), kept(&|attr| !shares_a_name(&right, attr)));
        check(
            ctx,
            a.clone().retain(|attr| attr.key().is_none()),
            kept(&|attr| attr.key().is_none()),
        );
        check(ctx, a.clone().clear().add_all(&b), right.clone());
        assert_eq!(a.has_any(&mask(&right)), left.iter().any(|attr| shares_a_name(&right, attr)));
    }
}

#[test]
fn many_strings_are_found_whatever_their_order() {
    let mut numbers: Vec<u32> = (0..500).collect();
    Rng::with_seed(2).shuffle(&mut numbers);
    let mut attrs = AttrBuilder::new();
    for round in ["old", "new"] {
        numbers.iter().for_each(|n| _ = attrs.add_string(n.to_string(), format!("{round}{n}")));
    }
    numbers.iter().filter(|n| *n % 2 == 1).for_each(|n| _ = attrs.remove(n.to_string().as_str()));

    let ctx = Context::new();
    let set = ctx.intern(&attrs);
    for n in 0..510 {
        let expected = (n < 500 && n % 2 == 0).then(|| format!("new{n}"));
        assert_eq!(set.string(n.to_string()), expected.as_deref());
    }
    assert!(set.strings().map(|(key, _)| key).is_sorted());
}

#[test]
fn where_a_key_ends_is_part_of_the_contents() {
    let ctx = Context::new();
    let [a, b] =
        [("ab", "c"), ("a", "bc")].map(|(k, v)| ctx.intern(&builder(&[Attr::string(k, v)])));
    assert_ne!(a, b);
}

#[test]
fn kinds_are_found_by_name_and_masked_one_by_one() {
    for kind in Kind::all() {
        assert_eq!(Kind::from_name(kind.name()), Ok(kind));
        assert_eq!(AttrMask::from([kind]).kinds().collect::<Vec<_>>(), [kind]);
    }
}

#[test]
fn importing_maps_every_type_and_nothing_else() {
    let (from, to) = (Context::new(), Context::new());
    let attrs = [Attr::by_val(Type::from_id(1)), Attr::sret(Type::from_id(2)), Attr::NO_UNDEF];
    let set = from.intern(&builder(&attrs));
    let mapped = to.import_with(&set, |ty| Type::named(format!("T{}", ty.id().unwrap())));
    assert_eq!(mapped.as_str(), "noundef byval(%T1) sret(%T2)");
    assert_eq!(to.import(&set).as_str(), "noundef byval(<type 1>) sret(<type 2>)");
}

#[test]
fn strings_are_the_same_however_they_were_added_and_removed() {
    let (ctx, mut rng) = (Context::new(), Rng::with_seed(5));
    for _ in 0..300 {
        let mut word = || "ab".repeat(3)[rng.usize(..3)..rng.usize(3..7)].repeat(rng.usize(..3));
        let pairs = Vec::from_iter((0..12).map(|_| (word(), word())));
        let (gone, attrs) = (word(), Vec::from_iter(pairs.iter().map(|(k, v)| Attr::string(k, v))));

        let mut model = std::collections::BTreeMap::from_iter(pairs.iter().cloned());
        model.remove(&gone);
        let (mut singly, mut borrowed) = (AttrBuilder::new(), AttrBuilder::new());
        pairs.iter().for_each(|(key, value)| _ = singly.add_string(key, value));
        borrowed.extend(&attrs);

        let sorted = AttrBuilder::from_iter(model.iter().map(|(k, v)| Attr::string(k, v)));
        for mut builder in [singly, borrowed, AttrBuilder::from_iter(attrs)] {
            builder.remove(gone.as_str());
            assert!(irattr::AttrSet::ptr_eq(&ctx.intern(&builder), &ctx.intern(&sorted)));
            assert!(pairs.iter().all(|(k, _)| builder.string(k) == model.get(k).map(|v| &**v)));
        }
    }
}
