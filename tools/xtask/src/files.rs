//! Writing and copying files, with the folders that they need.

use crate::Result;
use std::fs;
use std::path::Path;

/// Copies a file or a whole folder.
pub fn copy(from: &Path, to: &Path) -> Result {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(name))
        });
    }
    write(to, fs::read(from).map_err(|error| format!("cannot read {}: {error}", from.display()))?)
}

/// Leaves a file alone if it is current, so that a host's build does not link again. Otherwise it replaces the file,
/// as writing into it would crash a program that has it loaded.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().ok_or("a file needs a folder")?)?;
    fs::remove_file(path).ok();
    fs::write(path, contents).map_err(|error| format!("cannot write {}: {error}", path.display()).into())
}
