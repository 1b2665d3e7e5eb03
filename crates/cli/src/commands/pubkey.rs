//! `rutile pubkey`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use rutile_schemes::ParamSet;
use rutile_schemes::keys::PublicKey;

use crate::Answer;
use crate::destination::{Existing, Guard, Kind};
use crate::signing::{KeyFile, KeyFormat, key_set};

/// Derive the public key of a private key, or convert a public key, on the host
#[derive(clap::Args)]
pub struct Args {
    /// The private or the public key
    #[arg(long, value_name = "KEY")]
    key: PathBuf,
    /// Where to write the public key
    #[arg(long, short, value_name = "PUB", default_value = "-")]
    out: PathBuf,
    /// The parameter set, if a raw key's length does not tell
    #[arg(long, value_name = "P", value_parser = key_set)]
    params: Option<ParamSet>,
    /// The public key's format [default: pem; raw for Dilithium]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// The name of the C array [default: public_key]
    #[arg(long, value_parser = identifier)]
    name: Option<String>,
    /// Replace a file that exists
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// RFC 9881, as text
    Pem,
    /// RFC 9881, in binary
    Der,
    /// The standard's byte string
    Raw,
    /// That byte string as a C array
    C,
}

pub fn run(args: Args) -> Result<Answer> {
    let is_c = args.format == Some(Format::C);
    ensure!(is_c || args.name.is_none(), "--name goes with --format c");
    let existing = Existing::replace_if(args.force);
    let out = Guard::of_inputs([&args.key]).claim_as(&args.out, Kind::Ordinary, existing)?;
    let mut file = KeyFile::preferring_ml_dsa(&args.key, args.params);
    // Only ML-DSA has PEM and DER, and raw bytes name no set. Anything else would be a guess.
    if is_c || args.format.is_none() {
        file.likely = Vec::from_iter(args.params);
    }
    let key = file.public_of_either()?;
    let encode = |format| key.encode(KeyFormat::or_default(format, key.params()));
    let contents = match args.format {
        None => encode(None)?,
        Some(Format::Pem) => encode(Some(KeyFormat::Pem))?,
        Some(Format::Der) => encode(Some(KeyFormat::Der))?,
        Some(Format::Raw) => encode(Some(KeyFormat::Raw))?,
        Some(Format::C) => c_array(&key, args.name.as_deref().unwrap_or("public_key")).into(),
    };
    out.write(&contents)?;
    Ok(Answer::Yes)
}

fn c_array(key: &PublicKey, name: &str) -> String {
    let line = |bytes: &[u8]| {
        let items = String::from_iter(bytes.iter().map(|byte| format!(" {byte:#04x},")));
        format!("   {items}\n")
    };
    format!(
        "#include <stdint.h>\n\n/* A public key for {}. */\nconst uint8_t {name}[{}] = {{\n{}}};\n",
        key.params(),
        key.bytes().len(),
        String::from_iter(key.bytes().chunks(12).map(line))
    )
}

fn identifier(text: &str) -> Result<String, &'static str> {
    let is_word = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_name = is_word && text.starts_with(|c: char| !c.is_ascii_digit());
    is_name
        .then(|| text.to_owned())
        .ok_or("it is not a C identifier")
}
