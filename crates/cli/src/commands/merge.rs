//! `rutile merge`

use std::path::PathBuf;

use anyhow::Result;
use rutile_bench::database::Database;
use rutile_text::counted;

use crate::Answer;

/// Join the databases of `bench --shard`
#[derive(clap::Args)]
pub struct Args {
    /// The databases to take runs from
    #[arg(required = true, value_name = "DB")]
    shards: Vec<PathBuf>,
    /// The database to add them to, which is created if need be
    #[arg(long, short, value_name = "DB")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Answer> {
    let runs = Database::merge(&args.out, &args.shards)?.run_count()?;
    note!(
        "{} holds {}.",
        args.out.display(),
        counted(runs, "measurement")
    );
    Ok(Answer::Yes)
}
