//! `rutile pubkey`

use std::path::PathBuf;

use anyhow::Result;
use rutile_schemes::Params;

use crate::Answer;
use crate::destination::{Existing, Guard, Kind};
use crate::signing::{KeyFile, KeyFormat};

/// Derive the public key of a private key, on the host
#[derive(clap::Args)]
pub struct Args {
    /// The private key
    #[arg(long, value_name = "KEY")]
    key: PathBuf,
    /// Where to write the public key
    #[arg(long, short, value_name = "PUB", default_value = "-")]
    out: PathBuf,
    /// The parameter set, if the key is a raw seed
    #[arg(long, value_name = "P", value_parser = Params::named)]
    params: Option<&'static Params>,
    /// The public key's format [default: pem; raw for Dilithium]
    #[arg(long, ignore_case = true)]
    format: Option<KeyFormat>,
    /// Replace a file that exists
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Result<Answer> {
    let existing = Existing::replace_if(args.force);
    let out = Guard::of_inputs([&args.key]).claim_as(&args.out, Kind::Ordinary, existing)?;
    let file = KeyFile {
        path: &args.key,
        named: args.params,
        likely: args.params.as_slice(),
    };
    let key = file.private()?.public_key();
    let contents = key.encode(KeyFormat::or_default(args.format, key.params()))?;
    out.write(&contents)?;
    Ok(Answer::Yes)
}
