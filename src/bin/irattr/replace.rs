//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Fills a new file beside `path` and renames it over the old one, whose permissions it takes.
///
/// A symbolic link stays, and its target is replaced. A device or a pipe is simply written to.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let fill = |file: &File| {
        let mut buffered = BufWriter::with_capacity(1 << 16, file);
        write(&mut buffered).and_then(|()| buffered.flush())
    };
    let old = fs::metadata(path).ok();
    let path = match &old {
        Some(old) if !old.is_file() => return fill(&File::create(path)?),
        Some(_) => fs::canonicalize(path)?,
        None => std::path::absolute(path)?,
    };
    // `create_new` gives the permissions that any new file has. `tempfile`'s own are private.
    let new = tempfile::Builder::new()
        .prefix(".irattr-")
        .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
    if let Some(old) = old {
        // Only root may give a file away, and for anyone else there is no help for it.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    fill(new.as_file())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}
