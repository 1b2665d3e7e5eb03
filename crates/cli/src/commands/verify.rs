//! `rutile verify`

use std::path::PathBuf;

use anyhow::Result;
use rutile_schemes::Params;
use rutile_schemes::message::tr_of_public_key;
use rutile_targets::{Job, Op, Output};

use crate::options::TargetOptions;
use crate::signing::{KeyFile, MessageOptions, note_cost};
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
    /// The parameter set, if a raw key's length does not tell
    #[arg(long, value_name = "P", value_parser = Params::named)]
    params: Option<&'static Params>,
    #[command(flatten)]
    message: MessageOptions,
    #[command(flatten)]
    target: TargetOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    files::ensure_one_stdin(
        [&*args.key, &args.sig]
            .into_iter()
            .chain(args.message.path()),
    )?;
    let target = args.target.open()?;
    let likely = &target.likely_sets(args.params);
    let key = KeyFile {
        path: &args.key,
        named: args.params,
        likely,
    }
    .public()?;
    let params = key.params();
    target.require(params.into(), Op::Verify)?;

    let length = params.signature_bytes();
    let signature = files::read_start(&args.sig, length + 1)?;
    let message = args
        .message
        .read(params, &tr_of_public_key(params, key.bytes()))?;
    let done = target.run(&Job::verify(params, key.bytes(), &message, &signature))?;

    if signature.len() == length {
        let host_hashed = args.message.host_hashed(&message, &done.cost);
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
