//! `rutile keygen`

use std::iter::zip;
use std::path::PathBuf;

use anyhow::Result;
use rutile_schemes::ParamSet;
use rutile_schemes::keys::PrivateKey;
use rutile_schemes::mldsa::Seed;
use rutile_targets::{Job, Op, run_checked};
use zeroize::Zeroizing;

use crate::Answer;
use crate::destination::{Existing, Guard, Kind, write_together};
use crate::options::{TargetOptions, hex_array};
use crate::signing::{KeyFormat, key_set, note_cost, random_seed, require};

/// Generate a key pair
#[derive(clap::Args)]
pub struct Args {
    /// The parameter set, such as ML-DSA-65
    #[arg(long, value_name = "P", value_parser = key_set)]
    params: ParamSet,
    /// Where to write the private key, which only its owner can read
    #[arg(long, short, value_name = "KEY")]
    out: PathBuf,
    /// Where to write the public key
    #[arg(long = "pub", value_name = "PUB")]
    public: Option<PathBuf>,
    /// The 32-byte seed [default: random]
    #[arg(long, value_name = "HEX", value_parser = hex_array::<32>)]
    seed: Option<Seed>,
    /// The format of both files [default: pem; raw for Dilithium]
    #[arg(long, ignore_case = true)]
    format: Option<KeyFormat>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    target: TargetOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let params = args.params;
    let target = args.target.open()?;
    let mut guard = Guard::default().with_target(target.name(), &args.target.settings())?;
    let existing = Existing::replace_if(args.force);
    let mut destinations = vec![guard.claim_as(&args.out, Kind::PrivateKey, existing)?];
    if let Some(path) = &args.public {
        destinations.push(guard.claim_as(path, Kind::Ordinary, existing)?);
    }
    require(&*target, params, Op::Keygen)?;
    let seed = args
        .seed
        .map_or_else(random_seed, |seed| Ok(Zeroizing::new(seed)))?;
    let job = Job::new(params, Op::Keygen, &[&seed[..]])?;
    let done = run_checked(&*target, &job)?;

    let key = PrivateKey::generated(&job, &done.output);
    let format = KeyFormat::or_default(args.format, params);
    let (private, public) = (key.encode(format)?, key.public_key().encode(format)?);
    write_together(Vec::from_iter(zip(
        destinations,
        [&private[..], &public[..]],
    )))?;
    note_cost(
        &format!("Generated a key for {params}"),
        &*target,
        &done.cost,
        false,
    );
    Ok(Answer::Yes)
}
