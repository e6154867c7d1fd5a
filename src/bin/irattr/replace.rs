//! Writing a file whole or not at all, and keeping all that it has besides its contents.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::interrupts;

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// Fills a new file beside `path` and renames it over the old one, whose owner, group, permissions
/// and extended attributes it takes. If any of that cannot be kept, the old file stays.
///
/// A symbolic link stays, and its target is written. A device, a pipe or a stream that the shell
/// has opened is simply written to.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |out: &mut dyn Write| buffered(out, write);
    let path = match Destination::of(path)? {
        // Opened anew, these two would not move the position that they share with the shell.
        Destination::Descriptor(path) if path.ends_with("1") => return fill(&mut io::stdout()),
        Destination::Descriptor(path) if path.ends_with("2") => return fill(&mut io::stderr()),
        Destination::Descriptor(path) | Destination::Device(path) => {
            return fill(&mut OpenOptions::new().append(true).open(path)?);
        }
        Destination::File(path) => path,
    };
    let old = open_replaceable(&path)?;

    let _held = interrupts::hold();
    let mut builder = tempfile::Builder::new();
    let directory = path.parent().unwrap_or(&path);
    let mut new = match builder.prefix(".irattr-") {
        // It is private until it has the old one's permissions.
        builder if old.is_some() => builder.tempfile_in(directory)?,
        builder => builder.make_in(directory, |path| File::create_new(path))?,
    };
    fill(new.as_file_mut())?;
    if let Some((old, metadata)) = old {
        copy_properties(&old, &metadata, new.as_file())?;
    }
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// Gathers the many small pieces in which an edit is written.
pub(crate) fn buffered(
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, out);
    write(&mut buffered).and_then(|()| buffered.flush())
}

/// What a path names, once its symbolic links are followed.
pub(crate) enum Destination {
    /// A regular file, or nothing yet.
    File(PathBuf),
    /// A descriptor of this process, such as `/dev/stdout`. The file behind it is the shell's.
    Descriptor(PathBuf),
    Device(PathBuf),
}

impl Destination {
    pub(crate) fn of(path: &Path) -> io::Result<Destination> {
        let descriptors = fs::canonicalize("/dev/fd").ok();
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let (Some(directory), Some(name)) = (path.parent(), path.file_name()) else {
                return Err(io::ErrorKind::IsADirectory.into());
            };
            let directory = fs::canonicalize(directory)?;
            let real = directory.join(name);
            if descriptors.as_ref() == Some(&directory) {
                return Ok(Destination::Descriptor(real));
            }
            path = match fs::symlink_metadata(&path) {
                Ok(metadata) if metadata.is_symlink() => directory.join(fs::read_link(real)?),
                Ok(metadata) if !metadata.is_file() => return Ok(Destination::Device(real)),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => return Ok(Destination::File(real)),
            };
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// Opens the file that is there, if any. A rename would not ask whether it may be written.
fn open_replaceable(path: &Path) -> io::Result<Option<(File, Metadata)>> {
    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        metadata => metadata?,
    };
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    #[cfg(unix)]
    if let links @ 2.. = std::os::unix::fs::MetadataExt::nlink(&metadata) {
        let cause = format!("it has {links} hard links, and the others would keep the old text");
        return Err(io::Error::other(cause));
    }
    Ok(Some((OpenOptions::new().write(true).open(path)?, metadata)))
}

/// The order matters: writing and changing the owner both clear the set-user-ID bit.
fn copy_properties(old: &File, metadata: &Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        let (ours, owners) = (new.metadata()?, (metadata.uid(), metadata.gid()));
        if (ours.uid(), ours.gid()) != owners {
            fchown(new, Some(owners.0), Some(owners.1)).map_err(not_kept("owner and group"))?;
        }
        copy_extended_attributes(old, new).map_err(not_kept("extended attributes"))?;
    }
    #[cfg(not(unix))]
    let _ = old;
    new.set_permissions(metadata.permissions())
}

#[cfg(unix)]
fn not_kept(what: &str) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::new(error.kind(), format!("its {what} cannot be kept: {error}"))
}

/// On Linux, access control lists are among them.
#[cfg(unix)]
fn copy_extended_attributes(old: &File, new: &File) -> io::Result<()> {
    use xattr::FileExt;

    let names = match old.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        names => names?,
    };
    // The new file may have inherited a list from its directory, which the old one lacks.
    for name in names.chain(new.list_xattr()?) {
        match old.get_xattr(&name)? {
            value if value == new.get_xattr(&name)? => {}
            Some(value) => new.set_xattr(&name, &value)?,
            None => new.remove_xattr(&name)?,
        }
    }
    Ok(())
}
