//! `rutile export`

use std::path::PathBuf;

use anyhow::Result;
use rutile_opentitan::export::Request;
use rutile_schemes::Params;

use crate::Answer;
use crate::destination::ExportFolder;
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

pub fn run(args: Args) -> Result<Answer> {
    let request = Request {
        params: args.params,
        settings: args.target.settings(),
        target: args.target.target,
    };
    let folder = ExportFolder::claim(&request, &args.out, args.force)?;
    // First, so that a failure to print leaves the old files.
    for path in &folder.paths {
        say!("{}", path.display())?;
    }
    folder.write()?;
    Ok(Answer::Yes)
}
