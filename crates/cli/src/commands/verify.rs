//! `rutile verify`

use std::path::PathBuf;

use anyhow::Result;
use rutile_schemes::message::tr_of_public_key;
use rutile_targets::{Job, Op, Output};

use crate::signing::{SignatureOptions, note_cost};
use crate::{Answer, files};

/// Verify a file's signature
#[derive(clap::Args)]
pub struct Args {
    /// The public key: PEM, DER, raw or hex
    #[arg(long, value_name = "PUB")]
    key: PathBuf,
    /// The raw signature
    #[arg(long, value_name = "SIG")]
    sig: PathBuf,
    #[command(flatten)]
    options: SignatureOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let options = &args.options;
    files::ensure_one_stdin(
        [&*args.key, &args.sig]
            .into_iter()
            .chain(options.message.path()),
    )?;
    let (target, key) = options.open(&args.key, |file| file.public())?;
    let params = key.params();
    target.require(params.into(), Op::Verify)?;

    let length = params.signature_bytes();
    let signature = files::read_start(&args.sig, length + 1)?;
    let message = options
        .message
        .read(params, &tr_of_public_key(params, key.bytes()))?;
    let done = target.run(&Job::verify(params, key.bytes(), &message, &signature))?;

    if signature.len() == length {
        let host_hashed = options.message.host_hashed(&message, &done.cost);
        note_cost(
            &format!("Checked with {params}"),
            &*target,
            &done.cost,
            host_hashed,
        );
    } else {
        let how = if signature.len() < length {
            "shorter"
        } else {
            "longer"
        };
        note!(
            "{} is {how} than the {length} bytes of a raw {params} signature",
            args.sig.display()
        );
    }
    let valid = done.output == Output::Verdict(true);
    say!("{}", if valid { "valid" } else { "invalid" })?;
    Ok(valid.into())
}
