//! The `biokey` command.

mod calibrate;
mod console;
mod crypt;
mod demo;
mod derive;
mod enroll;
mod eval;
mod failure;
mod files;
mod inspect;
mod liveness;
mod options;
mod progress;
mod secret;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::failure::Result;

const EXAMPLES: &str = "\
Examples:
  biokey demo
  biokey secret -o usb.key
  biokey enroll me.biokey --face a.jpg b.jpg c.jpg --secret-file usb.key --recovery-file code.txt
  biokey derive me.biokey --face today.jpg --secret-file usb.key

Exit status: 0 done, 1 not recognised, 2 anything else.";

/// A stable, revocable key from a face, an iris or any embedding, with no template stored.
#[derive(Parser)]
#[command(name = "biokey", version, after_help = EXAMPLES, max_term_width = 100)]
enum Command {
    Demo(demo::Demo),
    Secret(secret::Secret),
    Enroll(enroll::Enroll),
    Derive(derive::Derive),
    Inspect(inspect::Inspect),
    Reenroll(enroll::Reenroll),
    Encrypt(crypt::Encrypt),
    Decrypt(crypt::Decrypt),
    Identity(derive::Identity),
    Calibrate(calibrate::Calibrate),
    Eval(eval::Eval),
    #[command(subcommand)]
    Liveness(liveness::Command),
    /// Print the script that completes biokey's options in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

impl Command {
    fn run(self) -> Result {
        match self {
            Self::Demo(command) => command.run(),
            Self::Secret(command) => command.run(),
            Self::Enroll(command) => command.run(),
            Self::Derive(command) => command.run(),
            Self::Inspect(command) => command.run(),
            Self::Reenroll(command) => command.run(),
            Self::Encrypt(command) => command.run(),
            Self::Decrypt(command) => command.run(),
            Self::Identity(command) => command.run(),
            Self::Calibrate(command) => command.run(),
            Self::Eval(command) => command.run(),
            Self::Liveness(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "biokey", &mut script);
                console::print(String::from_utf8_lossy(&script).trim_end())
            }
        }
    }
}

fn main() -> ExitCode {
    Command::parse().run().map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
