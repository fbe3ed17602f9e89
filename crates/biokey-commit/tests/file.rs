//! Private files appear whole or not at all.

use std::{fs, io::ErrorKind, io::Write};

use biokey_commit::PrivateFile;

#[test]
fn nothing_is_overwritten_even_by_a_file_that_was_begun_first() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("record");
    let slower = PrivateFile::create(&path).unwrap();
    PrivateFile::create(&path).unwrap().finish_with(b"first").unwrap();
    assert_eq!(slower.finish_with(b"second").unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(PrivateFile::create(&path).unwrap_err().kind(), ErrorKind::AlreadyExists);
    assert_eq!(fs::read(&path).unwrap(), b"first");
}

#[test]
fn an_unfinished_file_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old");
    fs::write(&old, "old").unwrap();
    PrivateFile::create(folder.path().join("new")).unwrap().write_all(b"half").unwrap();
    PrivateFile::replace(&old).unwrap().write_all(b"half").unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read(&old).unwrap(), b"old");
}

#[cfg(unix)]
#[test]
fn files_are_private_and_replaced_behind_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("record"), folder.path().join("link"));
    let mode = || fs::metadata(&path).unwrap().permissions().mode() & 0o777;
    PrivateFile::create(&path).unwrap().finish_with(b"old").unwrap();
    assert_eq!(mode(), 0o600);
    symlink(&path, &link).unwrap();
    PrivateFile::replace(&link).unwrap().finish_with(b"new").unwrap();
    assert_eq!((mode(), fs::read(&path).unwrap()), (0o600, b"new".to_vec()));
}
