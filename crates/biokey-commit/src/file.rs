use std::{
    fs::{self, File},
    io::{self, Write},
    path::{self, Path, PathBuf},
};

use tempfile::TempPath;

/// A file that only its owner can read, and that appears whole or not at all.
///
/// Write to it, then [`finish`](Self::finish). Dropped before that, it leaves nothing behind.
#[derive(Debug)]
pub struct PrivateFile {
    file: File,
    target: PathBuf,
    state: State,
}

#[derive(Debug)]
enum State {
    /// It has no name yet, so not even a killed process leaves it behind.
    #[cfg(target_os = "linux")]
    Unnamed,
    New(TempPath),
    Replacement(TempPath),
}

impl PrivateFile {
    /// Starts a file at a path that must be free, now and when it is finished.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let target = path::absolute(path)?;
        if target.symlink_metadata().is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        // Not every file system has unnamed files: the FAT of a USB stick has none.
        #[cfg(target_os = "linux")]
        if let Ok(file) = unnamed::create(folder(&target)) {
            return Ok(Self { file, target, state: State::Unnamed });
        }
        Self::beside(target, State::New)
    }

    /// Starts a file that will take the place of an existing one, behind any symbolic link.
    pub fn replace(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::beside(fs::canonicalize(path)?, State::Replacement)
    }

    /// The file's name while it is unfinished, if it has one: what a signal handler should remove.
    pub fn temporary_path(&self) -> Option<&Path> {
        match &self.state {
            #[cfg(target_os = "linux")]
            State::Unnamed => None,
            State::New(path) | State::Replacement(path) => Some(path),
        }
    }

    /// Writes `bytes` and finishes.
    pub fn finish_with(mut self, bytes: &[u8]) -> io::Result<()> {
        self.write_all(bytes)?;
        self.finish()
    }

    /// Syncs the contents, gives the file its name in one step, and syncs that too.
    pub fn finish(self) -> io::Result<()> {
        self.file.sync_all()?;
        match self.state {
            #[cfg(target_os = "linux")]
            State::Unnamed => unnamed::link(&self.file, &self.target)?,
            State::New(path) => path.persist_noclobber(&self.target)?,
            State::Replacement(path) => path.persist(&self.target)?,
        }
        if cfg!(unix) {
            File::open(folder(&self.target))?.sync_all()?;
        }
        Ok(())
    }

    fn beside(target: PathBuf, state: fn(TempPath) -> State) -> io::Result<Self> {
        // The mode of a named temporary file is 0600.
        let temporary = tempfile::NamedTempFile::with_prefix_in(".biokey-", folder(&target));
        // The error would name the temporary file, which the caller never heard of.
        let (file, path) = temporary.map_err(|error| error.kind())?.into_parts();
        Ok(Self { file, target, state: state(path) })
    }
}

impl Write for PrivateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn folder(absolute: &Path) -> &Path {
    absolute.parent().unwrap_or(absolute)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::{fs::File, io, os::fd::AsRawFd, path::Path};

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    pub(super) fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::RUSR | Mode::WUSR)?);
        // Without /proc, as in an early boot, the file could never be named.
        std::fs::metadata(handle(&file))?;
        Ok(file)
    }

    pub(super) fn link(file: &File, target: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, target, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}
