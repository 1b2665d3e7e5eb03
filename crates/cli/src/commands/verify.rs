//! `rutile verify`

use std::path::PathBuf;

use anyhow::Result;
use rutile_schemes::message::tr_of_public_key;
use rutile_targets::{Job, Op, Output, run_checked};

use crate::Answer;
use crate::signing::{SignatureOptions, note_cost, read_signature, require};

/// Verify a file's signature
#[derive(clap::Args)]
pub struct Args {
    /// The public key: PEM, DER, raw, hex or base64
    #[arg(long, value_name = "PUB")]
    key: PathBuf,
    /// The signature: raw, hex or base64
    #[arg(long, value_name = "SIG")]
    sig: PathBuf,
    #[command(flatten)]
    options: SignatureOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let options = &args.options;
    let (target, _) = options.open(&[&args.key, &args.sig])?;
    let key = options.key(&args.key, &*target, |file| file.public())?;
    require(&*target, key.params(), Op::Verify)?;
    let params = key.params().mldsa()?;

    let signature = read_signature(&args.sig, params)?;
    let message = options
        .message
        .read(params, &tr_of_public_key(params, key.bytes()))?;
    let done = run_checked(
        &*target,
        &Job::verify(params, key.bytes(), &message, &signature),
    )?;

    if signature.len() == params.signature_bytes() {
        let host_hashed = options.message.host_hashed(&message, &done.cost);
        note_cost(
            &format!("Checked with {params}"),
            &*target,
            &done.cost,
            host_hashed,
        );
    }
    let valid = done.output == Output::Verdict(true);
    say!("{}", if valid { "valid" } else { "invalid" })?;
    Ok(valid.into())
}
