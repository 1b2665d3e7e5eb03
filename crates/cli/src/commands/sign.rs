//! `rutile sign`

use std::path::PathBuf;

use anyhow::Result;
use rutile_schemes::message::tr_of_private_key;
use rutile_schemes::mldsa::DETERMINISTIC;
use rutile_targets::{Job, Op, run_checked};

use crate::Answer;
use crate::signing::{SignatureOptions, note_cost, random_seed, require};

/// Sign a file
#[derive(clap::Args)]
pub struct Args {
    /// The private key: PEM, DER, raw, hex or base64
    #[arg(long, value_name = "KEY")]
    key: PathBuf,
    /// Where to write the raw signature, or `-` for standard output
    #[arg(long, short, value_name = "SIG")]
    out: PathBuf,
    /// Add no fresh randomness, so that equal inputs give equal signatures
    #[arg(long)]
    deterministic: bool,
    #[command(flatten)]
    options: SignatureOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let options = &args.options;
    let (target, mut guard) = options.open(&[&args.key])?;
    let out = guard.claim(&args.out)?;
    let key = options.key(&args.key, &*target, |file| file.private())?;
    require(&*target, key.params(), Op::Sign)?;
    let params = key.params().mldsa()?;

    let message = options
        .message
        .read(params, tr_of_private_key(params, key.expanded()))?;
    options.message.framing.warn_if_weak(params);
    let rnd = if args.deterministic {
        DETERMINISTIC.into()
    } else {
        random_seed()?
    };
    let done = run_checked(&*target, &Job::sign(params, key.expanded(), &message, &rnd))?;
    out.write(&done.output["signature"])?;

    let attempts = done.output.attempts().unwrap_or_default();
    let what = format!("Signed with {params} at attempt {attempts}");
    note_cost(
        &what,
        &*target,
        &done.cost,
        options.message.host_hashed(&message, &done.cost),
    );
    Ok(Answer::Yes)
}
