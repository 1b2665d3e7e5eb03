//! `rutile export`

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rutile_opentitan::export::{TARGET, ensure_stock_machine, export};
use rutile_schemes::Params;

use crate::Answer;
use crate::destination::{Existing, Guard, Kind, is_named_as_source, write_together};
use crate::options::TargetOptions;

/// Write the firmware, its tests and a C driver as files for OpenTitan's tree
#[derive(clap::Args)]
#[command(mut_args = hide_refused)]
pub struct Args {
    /// The parameter sets
    #[arg(long, value_name = "P,..", required = true, value_delimiter = ',', value_parser = Params::named)]
    params: Vec<&'static Params>,
    /// The folder to write to, which is created if need be
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that are in the way
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    target: TargetOptions,
}

/// The options that `export` refuses stay known, so that their error can say why.
fn hide_refused(arg: clap::Arg) -> clap::Arg {
    let refused = [
        "engine",
        "wave",
        "kmac_jitter",
        "latency",
        "keccak_round",
        "imem",
        "dmem",
    ];
    let is_refused = refused.contains(&arg.get_id().as_str());
    arg.hide(is_refused)
}

pub fn run(mut args: Args) -> Result<Answer> {
    let settings = args.target.settings();
    ensure_stock_machine(&settings)?;
    let name = args.target.open()?.name();
    ensure!(
        name == TARGET,
        "OpenTitan's tools build only for {TARGET}, not for {name}"
    );
    args.params.sort();
    args.params.dedup();
    let files = export(&args.params, &settings)?;

    fs::create_dir_all(&args.out)
        .with_context(|| format!("cannot create {}", args.out.display()))?;
    let paths: Vec<_> = files.iter().map(|file| args.out.join(&file.name)).collect();
    let mut guard = Guard::default().with_target(name, &settings)?;
    let mut changed = Vec::new();
    for (path, file) in paths.iter().zip(&files) {
        let same_length =
            fs::metadata(path).is_ok_and(|old| old.len() == file.contents.len() as u64);
        if !(same_length && fs::read(path).is_ok_and(|old| old == file.contents)) {
            let existing = Existing::replace_if(args.force);
            let kind = match is_named_as_source(path) {
                true => Kind::Source,
                false => Kind::Ordinary,
            };
            changed.push((guard.claim_as(path, kind, existing)?, &file.contents));
        }
    }
    // First, so that a failure to print leaves the old files.
    paths
        .iter()
        .try_for_each(|path| say!("{}", path.display()))?;
    write_together(changed)?;
    Ok(Answer::Yes)
}
