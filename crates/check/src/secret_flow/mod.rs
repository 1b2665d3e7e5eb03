//! The request of `rutile check`: whether a secret steers a program, the firmware or a kernel.

mod findings;
mod firmware;
mod guess;
mod kernels;
mod program;

use anyhow::{Result, ensure};
use rutile_text::Listener;

pub use self::findings::Findings;
use crate::subject::Subject;

/// What to check.
pub struct Request {
    /// The program or the firmware.
    pub subject: Subject,
    /// What is secret in a program. The firmware's secrets are its scheme's.
    pub secrecy: Secrecy,
    /// The threads that share the firmware's images. The default is one for each core.
    pub jobs: Option<u16>,
}

/// What the user says of a program's places, each a register, a symbol or `SYMBOL:BYTES`.
#[derive(Default, PartialEq, Eq)]
pub struct Secrecy {
    /// The secrets, besides the sideloaded key, RND and URND.
    pub secret: Vec<String>,
    /// Whether every place that can hold an input is secret.
    pub all_secret: bool,
    /// The places that are public after all.
    pub public: Vec<String>,
    /// Whether no secret may be left in DMEM at the end.
    pub wiped: bool,
    /// The places that may hold one even so.
    pub keep: Vec<String>,
}

impl Request {
    /// Runs the check. A leak is a finding, and no error.
    pub fn run(&self, listener: &dyn Listener) -> Result<Findings> {
        let Self {
            subject,
            secrecy,
            jobs,
        } = self;
        ensure!(
            secrecy.wiped || secrecy.keep.is_empty(),
            "--keep needs --wiped"
        );
        ensure!(
            !secrecy.all_secret || secrecy.secret.is_empty(),
            "give --secret or --all-secret, not both"
        );
        if let Some(program) = subject.program(listener)? {
            return program::check(program, self, listener);
        }
        ensure!(
            *secrecy == Secrecy::default(),
            "--secret, --all-secret, --public and --wiped need a program"
        );
        firmware::check(subject, *jobs, listener)
    }
}
