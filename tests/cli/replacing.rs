//! What `irattr edit` keeps of a file besides its text. `cases/edit-files.md` has what a shell can show.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::{CommandExt, ExitStatusExt};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{Scratch, command, finish, program};

const BEFORE: &str = "declare void @f() cold hot\n";
const AFTER: &str = "declare void @f() hot\n";
const EDIT: [&str; 5] = ["edit", "--in-place", "--remove", "cold", "a.ll"];

fn set_mode(scratch: &Scratch, name: &str, mode: u32) {
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_file_is_replaced_in_one_step_and_only_if_it_changes() {
    let scratch = Scratch::with(&[("a.ll", BEFORE)]);
    let metadata = |name| fs::metadata(scratch.path(name)).unwrap();
    let usual_mode = metadata("a.ll").mode();
    set_mode(&scratch, "a.ll", 0o640);

    let still_open = fs::File::open(scratch.path("a.ll")).unwrap();
    scratch.irattr(&EDIT).assert_fine("");
    assert_eq!(std::io::read_to_string(still_open).unwrap(), BEFORE);
    assert_eq!((&*scratch.read("a.ll"), metadata("a.ll").mode() & 0o777), (AFTER, 0o640));

    let inode = metadata("a.ll").ino();
    scratch.irattr(&EDIT).assert_fine("");
    assert_eq!(metadata("a.ll").ino(), inode);

    scratch.irattr(&["edit", "a.ll", "-o", "new.ll"]).assert_fine("");
    assert_eq!(metadata("new.ll").mode(), usual_mode);
}

/// An access control list in Linux's form, by which `user` may write and the group may not read.
#[cfg(target_os = "linux")]
fn access_for(user: u32) -> Vec<u8> {
    const NOBODY: u32 = u32::MAX;
    let [owner, named, group, mask, others] = [1u16, 2, 4, 16, 32];
    let entries = [
        (owner, 6u16, NOBODY),
        (named, 6, user),
        (group, 0, NOBODY),
        (mask, 6, NOBODY),
        (others, 0, NOBODY),
    ];
    let bytes = entries.map(|(tag, rights, id)| {
        [&tag.to_le_bytes()[..], &rights.to_le_bytes(), &id.to_le_bytes()].concat()
    });
    [2u32.to_le_bytes().to_vec(), bytes.concat()].concat()
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a file system with extended attributes and access control lists"]
fn extended_attributes_and_access_lists_stay_and_none_is_inherited() {
    const ACCESS: &str = "system.posix_acl_access";
    let scratch = Scratch::with(&[("a.ll", BEFORE), ("plain.ll", BEFORE)]);
    xattr::set(scratch.path("a.ll"), "user.origin", b"build 7").unwrap();
    xattr::set(scratch.path("a.ll"), ACCESS, &access_for(1234)).unwrap();
    xattr::set(scratch.path(""), "system.posix_acl_default", &access_for(4321)).unwrap();

    scratch.irattr(&[&EDIT[..], &["plain.ll"]].concat()).assert_fine("");
    assert_eq!([scratch.read("a.ll"), scratch.read("plain.ll")], [AFTER; 2]);
    let get = |file, name| xattr::get(scratch.path(file), name).unwrap();
    assert_eq!(get("a.ll", "user.origin").unwrap(), b"build 7");
    assert_eq!(get("a.ll", ACCESS), Some(access_for(1234)));
    assert_eq!(get("plain.ll", ACCESS), None);
}

#[test]
#[ignore = "needs root, to make files of other users"]
fn the_owner_and_group_stay_or_the_edit_is_refused() {
    let [owner, colleague, team] = [60_001, 60_002, 60_003];
    let scratch = Scratch::with(&[("a.ll", BEFORE)]);
    chown(scratch.path("a.ll"), Some(owner), Some(team)).unwrap();
    set_mode(&scratch, "a.ll", 0o660);
    set_mode(&scratch, "", 0o777);
    // The colleague may not be able to reach the build directory.
    let copy = scratch.path("irattr").display().to_string();
    crate::support::tool("cp", &[env!("CARGO_BIN_EXE_irattr"), &copy], "");
    let mut as_colleague = program(&copy, &EDIT);
    as_colleague.current_dir(scratch.path("")).uid(colleague).gid(team);
    finish(&mut as_colleague, "").assert_refused("its owner and group cannot be kept");
    assert_eq!(scratch.read("a.ll"), BEFORE);
    assert_eq!(scratch.path("").read_dir().unwrap().count(), 2);

    scratch.irattr(&EDIT).assert_fine("");
    let metadata = fs::metadata(scratch.path("a.ll")).unwrap();
    assert_eq!((&*scratch.read("a.ll"), metadata.uid(), metadata.gid()), (AFTER, owner, team));
}

#[test]
fn an_interrupt_leaves_each_file_whole_and_nothing_else() {
    let names = Vec::from_iter((0..300).map(|n| format!("{n}.ll")));
    for signal in [Signal::SIGINT, Signal::SIGTERM] {
        let scratch = Scratch::with(&Vec::from_iter(names.iter().map(|name| (&**name, BEFORE))));
        let mut edit = command(&EDIT[..4]);
        let mut child = edit.args(&names).current_dir(scratch.path("")).spawn().unwrap();
        while scratch.read(&names[0]) == BEFORE && child.try_wait().unwrap().is_none() {}
        if child.try_wait().unwrap().is_none() {
            kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
        }
        // On a busy machine it may have finished first.
        let status = child.wait().unwrap();
        assert!(status.signal() == Some(signal as i32) || status.success(), "{status}");
        assert_eq!(scratch.path("").read_dir().unwrap().count(), names.len());
        assert!(names.iter().all(|name| [BEFORE, AFTER].contains(&&*scratch.read(name))));
    }
}
