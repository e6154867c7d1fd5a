//! Edits a `.ll` file, and compares the result with the same edit of its lists.

#![no_main]

use irattr::module::{Edit, Function, Module, Reader, Site};
use irattr::{Attr, AttrBuilder, AttrList, AttrMask, Context, Kind, OnUnknown, Place, Route};

const REMOVED: [Kind; 5] =
    [Kind::NO_UNWIND, Kind::NO_UNDEF, Kind::NON_NULL, Kind::MEMORY, Kind::CAPTURES];

fn reader() -> Reader {
    Reader::new().route(Route::new().on_unknown(OnUnknown::Keep))
}

fn lists(module: &Module) -> Vec<AttrList> {
    module.functions().iter().flat_map(Function::sites).map(Site::attrs).cloned().collect()
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let edit = || Edit::new().reader(reader());
    let Ok(untouched) = edit().apply(text) else { return };
    assert!(!untouched.is_changed() && untouched.to_vec() == text);

    // The reader takes no UTF-16, so that is only checked above.
    let ctx = Context::new();
    let Ok(old) = reader().read(&ctx, text) else { return };
    let read_back = |edited: Vec<u8>| {
        let modules = reader().read(&ctx, &edited);
        let shown = String::from_utf8_lossy(&edited);
        lists(&modules.unwrap_or_else(|error| panic!("{error} in\n{shown}"))[0])
    };

    // The length picks the edit, so that every input is a plain module.
    let first_only = text.len() % 2 == 1;
    let added = AttrBuilder::from([Attr::COLD, Attr::string("k", "v")]);
    let removed = AttrMask::from_iter(REMOVED);
    let mut change = edit().calls(true).remove(None, &removed).add(Place::Function, &added);
    let first = old[0].functions().first().map(Function::name);
    if first_only {
        change = change.functions("the first", move |function| Some(function.name()) == first);
    }
    if let Ok(edited) = change.apply(text) {
        let picks =
            |function: Option<&Function>| !first_only || function.map(Function::name) == first;
        let picked = old[0].functions().iter().flat_map(|function| {
            let of_calls = function.calls().iter().map(|call| picks(old[0].callee_of(call)));
            [picks(Some(function))].into_iter().chain(of_calls)
        });
        let mut expected = lists(&old[0]);
        for (list, _) in expected.iter_mut().zip(picked).filter(|(_, is_picked)| *is_picked) {
            for (place, _) in &list.clone() {
                list.remove(&ctx, place, &removed);
            }
            list.add_all(&ctx, Place::Function, &added);
        }
        assert_eq!(read_back(edited.to_vec()), expected);
    }

    if let Ok(respelled) = edit().for_release(irattr_fuzz::release(text.len())).apply(text) {
        assert_eq!(read_back(respelled.to_vec()).len(), lists(&old[0]).len());
    }
});
