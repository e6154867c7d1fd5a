//! `irattr diff` on archives whose members are written here. `cases/diff.md` has the rest.

use crate::bitstream::Writer;
use crate::support::{Scratch, archive};

/// Bitcode that declares `void @f()`, or defines it with a linkage.
fn member_with_f(linkage: Option<u64>, is_cold: bool) -> Vec<u8> {
    Writer::file(|file| {
        file.block(8, |module| {
            module.record(1, &[2]);
            module.block(10, |groups| groups.record(3, &[1, u32::MAX.into(), 0, 36]));
            module.block(9, |lists| lists.record(2, &[1]));
            module.block(17, |types| {
                types.record(2, &[]);
                types.record(21, &[0, 0]);
            });
            let is_declaration = linkage.is_none().into();
            module
                .record(8, &[0, 1, 1, 0, is_declaration, linkage.unwrap_or(0), is_cold.into(), 0]);
            linkage.iter().for_each(|_| module.block(12, |_| {}));
        });
        file.block(23, |names| names.blob(1, "f"));
    })
}

#[test]
fn in_an_archive_the_member_that_knows_best_stands_for_a_name() {
    const LINK_ONCE_ODR: u64 = 19;
    let [declared, cold_declared] = &[false, true].map(|is_cold| member_with_f(None, is_cold));
    let [copy, cold_copy] =
        &[false, true].map(|is_cold| member_with_f(Some(LINK_ONCE_ODR), is_cold));
    let check = |before: [&[u8]; 2], after: [&[u8]; 2], wanted: &str| {
        let [before, after] = [before, after].map(|[x, y]| archive(&[("x.o", x), ("y.o", y)]));
        let outcome = Scratch::with(&[("A", before), ("B", after)]).irattr(&["diff", "A", "B"]);
        let above_totals = outcome.stdout.split("\n\n").next().unwrap();
        let status = i32::from(!wanted.is_empty());
        assert_eq!((outcome.status, above_totals, &*outcome.stderr), (status, wanted, ""));
    };
    check([declared, copy], [cold_declared, copy], "");
    check([declared, copy], [declared, cold_copy], "@f\n  + fn    cold");
    check([copy, copy], [copy, cold_copy], "");
    check([copy, copy], [cold_copy, copy], "@f\n  + fn    cold");
}
