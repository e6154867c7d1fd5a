//! The parts of the manual that are made from the code. `SNAPSHOTS=overwrite` rewrites them.

use std::fmt::Write;

use fastrand::Rng;
use irattr::text::Printer;
use irattr::{AttrBuilder, Kind};

use crate::support::arbitrary::{self, PLACES};
use crate::support::{assert_up_to_date, path, release};

const HEAD: &str = "\
# Kinds

Made from the kind table by `SNAPSHOTS=overwrite cargo test --test api manual`, in print order.

*Since* is the first release that has the kind, where 5 stands for 5 and before. *Earlier* is what
[printing for an older release](older-releases.md) does with it when it has no other spelling there.

| Kind | Places | Since | Earlier | Meaning |
|---|---|---|---|---|
";

fn earlier(kind: Kind) -> &'static str {
    let place = PLACES.into_iter().find(|place| kind.allowed_at(*place)).unwrap();
    let set = AttrBuilder::from([arbitrary::of_kind(&mut Rng::with_seed(0), kind)]);
    match Printer::new().print_for(release(5), place, &set) {
        _ if kind.first_release() == release(5) => "",
        Ok(printed) if printed.losses().is_empty() && printed.text().starts_with('"') => "a string",
        Ok(_) => "dropped",
        Err(_) => "refused",
    }
}

#[test]
fn the_page_of_kinds_is_up_to_date() {
    let mut page = HEAD.to_owned();
    for kind in Kind::all() {
        let names = PLACES.into_iter().zip(["function", "result", "parameter"]);
        let places = names.filter_map(|(place, name)| kind.allowed_at(place).then_some(name));
        let (places, since) = (Vec::from_iter(places).join(", "), kind.first_release().major());
        writeln!(
            page,
            "| `{kind}` | {places} | {since} | {} | {} |",
            earlier(kind),
            kind.summary()
        )
        .unwrap();
    }
    assert_up_to_date(&path("docs/kinds.md"), &page);
}
