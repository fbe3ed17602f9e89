//! `biokey encrypt` and `biokey decrypt`

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process,
};

use biokey::{
    PrivateFile,
    age::{self, AgeError},
};

use crate::{
    console,
    failure::{At, Failure, Result},
    files,
    options::UnlockOptions,
};

/// Encrypt a file to a record's key, in the age format; needs no capture
#[derive(clap::Args)]
pub(crate) struct Encrypt {
    /// The record that `biokey enroll` wrote
    record: PathBuf,

    #[command(flatten)]
    streams: Streams,

    /// Refuse unless the record has this recipient, as `biokey inspect` showed it
    #[arg(short, long, value_name = "age1...")]
    recipient: Option<String>,
}

/// Decrypt an age file with a record's key
#[derive(clap::Args)]
pub(crate) struct Decrypt {
    /// The record that `biokey enroll` wrote
    record: PathBuf,

    #[command(flatten)]
    streams: Streams,

    #[command(flatten)]
    unlock: UnlockOptions,
}

#[derive(clap::Args)]
struct Streams {
    /// The file to read; - is standard input
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    input: PathBuf,

    /// A new file, which appears only once it is whole; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
}

impl Encrypt {
    pub(crate) fn run(self) -> Result {
        let record = files::record(&self.record)?;
        let recipient = age::recipient(&record);
        if self.recipient.is_some_and(|pinned| !pinned.trim().eq_ignore_ascii_case(&recipient)) {
            let cause = format_args!(
                "its recipient is {recipient}, not the one given; if that one is right, restore the record from a backup"
            );
            return Err(Failure::at(&self.record, cause));
        }
        if console::is_stream(&self.streams.output) && io::stdout().is_terminal() {
            return Err(Failure::new("the output is binary; give -o FILE, or redirect it"));
        }
        let input = files::open(&self.streams.input)?;
        self.streams.write(|output| {
            console::note(format_args!("Encrypting to {recipient}"));
            age::encrypt(&record, input, output)
                .map_err(|error| self.streams.blame(&self.record, error))
        })
    }
}

impl Decrypt {
    pub(crate) fn run(self) -> Result {
        let input = files::open(&self.streams.input)?;
        self.streams.write(|output| {
            let key = self.unlock.key(&self.record)?;
            age::decrypt(&key, input, output)
                .map_err(|error| self.streams.blame(&self.record, error))
        })
    }
}

impl Streams {
    fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result) -> Result {
        if console::is_stream(&self.output) {
            return fill(&mut io::stdout().lock());
        }
        let mut file = PrivateFile::create(&self.output).at(&self.output)?;
        if let Some(unfinished) = file.temporary_path().map(Path::to_owned) {
            ctrlc::set_handler(move || {
                let _ = fs::remove_file(&unfinished);
                process::exit(2);
            })?;
        }
        fill(&mut file)?;
        file.finish().at(&self.output)
    }

    fn blame(&self, record: &Path, error: AgeError) -> Failure {
        let name = |path: &Path, stream: &str| -> PathBuf {
            if console::is_stream(path) { stream.into() } else { path.into() }
        };
        let input = name(&self.input, "standard input");
        match error {
            AgeError::Read(error) => Failure::io(&input, error),
            AgeError::Write(error) => Failure::io(&name(&self.output, "standard output"), error),
            AgeError::Recipient => Failure::at(record, error),
            _ => Failure::at(&input, error),
        }
    }
}
