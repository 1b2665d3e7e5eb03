//! The options that name a program of the user's, or else a job on a target's firmware.

use std::path::PathBuf;

use rutile_check::subject::{JobChoice, Subject};
use rutile_targets::Op;

use crate::program::{FILES_HELP, SourceOptions};
use crate::setup::SetupOptions;

#[derive(clap::Args)]
pub struct SubjectOptions {
    #[arg(value_name = "ELF|SOURCE")]
    #[arg(help = format!("{FILES_HELP} [default: the target's firmware]"))]
    files: Vec<PathBuf>,
    #[command(flatten)]
    build: SourceOptions,
    #[command(flatten)]
    job: JobOptions,
    #[command(flatten)]
    setup: SetupOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Firmware, when no program is given")]
struct JobOptions {
    /// The parameter set; with --kernel, the ring
    #[arg(long, value_name = "P", conflicts_with = "files")]
    params: Option<String>,
    /// The operation
    #[arg(long, conflicts_with = "files")]
    op: Option<Op>,
    /// A kernel alone, such as `ntt`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["files", "op"])]
    kernel: Option<String>,
    /// What the keys and messages derive from, as in `bench`
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "files")]
    seed: u64,
    /// Assemble and run the firmware in this copy of firmware/otbn
    #[arg(long, value_name = "DIR", conflicts_with = "files")]
    firmware: Option<PathBuf>,
}

impl From<SubjectOptions> for Subject {
    fn from(options: SubjectOptions) -> Self {
        let JobOptions {
            params,
            op,
            kernel,
            seed,
            firmware,
        } = options.job;
        Subject {
            files: options.files,
            build: options.build.into(),
            job: JobChoice {
                params,
                op,
                kernel,
                seed,
                firmware,
            },
            setup: options.setup.into(),
        }
    }
}
