//! The view of `"target-features"`.

use fastrand::Rng;
use irattr::reason::TargetFeatures;
use irattr::{Attr, AttrBuilder, ErrorKind};

use crate::support::pick;

fn features(text: &str) -> TargetFeatures<'_> {
    TargetFeatures::new(text).unwrap()
}

pub(crate) fn arbitrary(rng: &mut Rng, names: &[&str]) -> String {
    let entries =
        (0..rng.u8(..4)).map(|_| pick(rng, &["+", "+", "-"]).to_owned() + pick(rng, names));
    Vec::from_iter(entries).join(",")
}

#[test]
fn the_last_mention_wins() {
    let view = features("+a,-b,,+c,+b,-a,");
    assert_eq!(Vec::from_iter(view.iter()), [("c", true), ("b", true), ("a", false)]);
    assert_eq!(
        ["a", "b", "d", ""].map(|name| view.get(name)),
        [Some(false), Some(true), None, None]
    );
    assert_eq!(TargetFeatures::of(&AttrBuilder::new()).unwrap().iter().count(), 0);
}

#[test]
fn a_malformed_value_is_an_error() {
    for (value, found) in
        [(&b"+a,avx"[..], "avx"), (b"+a,-", "-"), (b"+\xff", "+\\FF"), ("é".as_bytes(), "\\C3\\A9")]
    {
        let function = AttrBuilder::from([Attr::string(TargetFeatures::KEY, value)]);
        let error = TargetFeatures::of(&function).unwrap_err();
        let message = format!("expected `+feature` or `-feature`, found `{found}`");
        assert_eq!((error.kind(), error.message()), (ErrorKind::Syntax, &*message));
    }
}

#[test]
fn a_subset_is_claimed_or_denied_only_when_no_implication_could_change_that() {
    for (smaller, larger, expected) in [
        ("", "+a", Some(true)),
        ("+b,+a", "+a,+c,+b", Some(true)),
        ("+a,-b,-c", "+a,-b", Some(true)),
        ("+a,-b", "-b,+a", Some(true)),
        ("+a,-a", "", Some(true)),
        ("+a", "+b,-a", Some(false)),
        ("+a", "+b", None),
        ("", "-a", None),
        ("-b,+a", "+a,-b", None),
        ("+a", "-a,+b", None),
        ("+a,-b", "-a,-b", None),
    ] {
        assert_eq!(features(smaller).is_subset(features(larger)), expected, "{smaller} | {larger}");
    }
}

#[test]
fn a_union_has_both_as_subsets() {
    let union = features("+a,-b,-c,-d").union(features("+e,+b,-c,+a"));
    assert_eq!(union, irattr::Attr::string("target-features", "-c,+a,+e,+b"));

    let mut rng = Rng::with_seed(3);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| arbitrary(&mut rng, &["a", "b", "c"]));
        let union = features(&a).union(features(&b));
        let both = features(str::from_utf8(union.value().unwrap()).unwrap());
        for part in [&a, &b] {
            assert_eq!(features(part).is_subset(both), Some(true), "{a} | {b} | {both}");
        }
    }
}
