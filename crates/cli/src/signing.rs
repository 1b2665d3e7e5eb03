//! What `keygen`, `pubkey`, `sign`, `verify` and `mu` share: key files, messages and randomness.

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rutile_schemes::keys::{self, Format, KeyError, PrivateKey, PublicKey};
use rutile_schemes::message::{Framing, MessageStream, Mu};
use rutile_schemes::mldsa::Seed;
use rutile_schemes::spelling::{FILE_MEBIBYTES, Spelled, Spelling};
use rutile_schemes::{Message, ParamSet, Params, PreHash};
use rutile_targets::{Cost, Op, Target, Work};
use rutile_text::{counted, grouped, printable};
use zeroize::Zeroizing;

use crate::destination::Guard;
use crate::files;
use crate::options::{TargetOptions, hex, hex_array};

/// How key files are written.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum KeyFormat {
    /// RFC 9881, as text
    Pem,
    /// RFC 9881, in binary
    Der,
    /// The standard's byte strings; the private key is the expanded one
    Raw,
}

impl KeyFormat {
    /// The chosen format, or else PEM for the sets that have it.
    pub fn or_default(choice: Option<Self>, params: ParamSet) -> Format {
        match choice {
            Some(KeyFormat::Pem) => Format::Pem,
            Some(KeyFormat::Der) => Format::Der,
            Some(KeyFormat::Raw) => Format::Raw,
            None => Format::usual(params),
        }
    }
}

/// Parses `--params` for a command that reads or writes keys.
pub fn key_set(name: &str) -> Result<ParamSet, rutile_text::UnknownName> {
    rutile_text::find_by_name("parameter set", keys::sets(), name)
}

/// Where a key is, and what is known of its parameter set.
pub struct KeyFile<'a> {
    pub path: &'a Path,
    /// The set that `--params` names.
    pub named: Option<ParamSet>,
    /// The sets to prefer for a raw key.
    pub likely: Vec<ParamSet>,
}

impl<'a> KeyFile<'a> {
    /// For a command without a target. A raw public key is ML-DSA's, as on the default target.
    pub fn preferring_ml_dsa(path: &'a Path, named: Option<ParamSet>) -> Self {
        let likely = named.map_or(Params::ML_DSA.map(ParamSet::from).into(), |it| vec![it]);
        KeyFile {
            path,
            named,
            likely,
        }
    }

    pub fn private(&self) -> Result<PrivateKey> {
        self.read(PrivateKey::parse, PrivateKey::params)
    }

    pub fn public(&self) -> Result<PublicKey> {
        self.read(PublicKey::parse, PublicKey::params)
    }

    pub fn public_of_either(&self) -> Result<PublicKey> {
        self.read(PublicKey::of_either, PublicKey::params)
    }

    fn read<Key>(
        &self,
        parse: fn(&[u8], &[ParamSet]) -> Result<Key, KeyError>,
        params_of: fn(&Key) -> ParamSet,
    ) -> Result<Key> {
        let path = self.path.display();
        let file = Zeroizing::new(files::read(self.path, FILE_MEBIBYTES)?);
        let key = parse(&file, &self.likely).map_err(|error| {
            let hint = match error {
                KeyError::Ambiguous { .. } => "; say which with --params",
                KeyError::NotPublic => "; `rutile pubkey` derives it",
                _ => "",
            };
            anyhow!("cannot use the key {path}: {error}{hint}")
        })?;
        let actual = params_of(&key);
        let named = self.named.unwrap_or(actual);
        ensure!(
            named == actual,
            "the key {path} is for {actual}, but --params says {named}"
        );
        Ok(key)
    }
}

/// Reads a signature. If its length is wrong, so that it is invalid, this says so on standard error.
pub fn read_signature(path: &Path, params: &'static Params) -> Result<Vec<u8>> {
    let limit = FILE_MEBIBYTES << 20;
    let file = files::read_start(path, limit + 1)?;
    let Spelled { bytes, spelling } = Spelled::signature(params, &file);
    let length = params.signature_bytes();
    if bytes.len() != length {
        let mut actual = counted(bytes.len() as u64, "byte");
        if bytes.len() > limit {
            actual = format!("more than {FILE_MEBIBYTES} MiB");
        } else if spelling != Spelling::Binary {
            actual += &format!(" in {spelling}");
        }
        let mut sets = Params::ALL.into_iter();
        let other = sets.find(|other| other.signature_bytes() == bytes.len());
        let other = other.map(|other| format!(", as one for {other} does"));
        note!(
            "note: {} does not have the {length} bytes of a signature for {params}: it has {actual}{}",
            printable(&path.display().to_string()),
            other.unwrap_or_default()
        );
    }
    // One byte too many makes it as invalid as any more do.
    Ok(bytes[..bytes.len().min(length + 1)].to_vec())
}

/// The options that `sign` and `verify` share.
#[derive(clap::Args)]
pub struct SignatureOptions {
    /// The parameter set, if a raw key's length does not tell
    #[arg(long, value_name = "P", value_parser = key_set)]
    params: Option<ParamSet>,
    #[command(flatten)]
    pub message: MessageOptions,
    #[command(flatten)]
    target: TargetOptions,
}

impl SignatureOptions {
    /// The target, and the guard of the message, of the target's files and of the other `inputs`.
    pub fn open(&self, inputs: &[&Path]) -> Result<(Box<dyn Target>, Guard)> {
        let inputs = || inputs.iter().copied().chain(self.message.file.as_deref());
        files::ensure_one_stdin(inputs())?;
        let target = self.target.open()?;
        let guard =
            Guard::of_inputs(inputs()).with_target(target.name(), &self.target.settings())?;
        Ok((target, guard))
    }

    /// A key, which is read as one of the target's if it is raw.
    pub fn key<Key>(
        &self,
        path: &Path,
        target: &dyn Target,
        read: fn(KeyFile) -> Result<Key>,
    ) -> Result<Key> {
        read(KeyFile {
            path,
            named: self.params,
            likely: target.likely_sets(self.params),
        })
    }
}

/// How a message is wrapped before it is signed.
#[derive(clap::Args)]
pub struct FramingOptions {
    /// Up to 255 bytes that name the signature's purpose
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<std::ffi::OsString>,
    /// The context, in hex
    #[arg(long, value_name = "HEX", value_parser = hex, conflicts_with = "context")]
    context_hex: Option<Box<[u8]>>,
    /// Use HashML-DSA with this function, such as SHA2-512 or SHAKE-256
    #[arg(long, value_name = "ALG")]
    prehash: Option<PreHash>,
}

impl FramingOptions {
    /// Reads a message, in constant memory, for the key whose hash is `tr`.
    pub fn read(&self, path: &Path, params: &'static Params, tr: &[u8]) -> Result<Message> {
        let text = self.context.as_ref().map(|text| text.as_encoded_bytes());
        let framing = Framing {
            context: text.or(self.context_hex.as_deref()).unwrap_or_default(),
            prehash: self.prehash,
        };
        let mut stream = MessageStream::new(params, tr, framing)?;
        files::open(path)
            .and_then(|file| io::copy(&mut BufReader::with_capacity(1 << 16, file), &mut stream))
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(stream.finish())
    }

    /// Warns if the pre-hash is the weakest link of a signature.
    pub fn warn_if_weak(&self, params: &Params) {
        if let Some(warning) = self.prehash.and_then(|hash| hash.weakens(params)) {
            note!("warning: {warning}");
        }
    }
}

/// What is signed or verified.
#[derive(clap::Args)]
pub struct MessageOptions {
    /// The message, or `-` for standard input
    #[arg(required_unless_present = "mu")]
    file: Option<PathBuf>,
    #[command(flatten)]
    pub framing: FramingOptions,
    /// The 64-byte message representative, in place of the message and its context
    #[arg(long, value_name = "HEX", value_parser = hex_array::<64>)]
    #[arg(conflicts_with_all = ["file", "context", "context_hex", "prehash"])]
    mu: Option<Mu>,
}

impl MessageOptions {
    /// Reads the message for the key whose hash is `tr`, unless mu was given.
    pub fn read(&self, params: &'static Params, tr: &[u8]) -> Result<Message> {
        match &self.file {
            Some(path) => self.framing.read(path, params, tr),
            None => self
                .mu
                .map(Message::Mu)
                .context("a message or --mu is needed"),
        }
    }

    /// Whether the host computed mu, here or in the target's driver.
    pub fn host_hashed(&self, message: &Message, cost: &Cost) -> bool {
        cost.host_hashed || (self.mu.is_none() && matches!(message, Message::Mu(_)))
    }
}

/// Fails unless the target offers the operation, and each of its settings bears on it.
pub fn require(target: &dyn Target, params: ParamSet, op: Op) -> Result<()> {
    target.require(params, op)?;
    Ok(target.ensure_settings_matter(&[Work::Operation(params, op)])?)
}

/// A seed from the operating system.
pub fn random_seed() -> Result<Zeroizing<Seed>> {
    let mut seed = Zeroizing::new(Seed::default());
    getrandom::fill(&mut *seed)
        .map_err(|error| anyhow!("the system gives no randomness: {error}"))?;
    Ok(seed)
}

/// Says on standard error what an operation cost.
pub fn note_cost(what: &str, target: &dyn Target, cost: &Cost, host_hashed: bool) {
    let (name, method) = (target.name(), target.method().name());
    let hashing = if host_hashed {
        "; the host hashed the long message"
    } else {
        ""
    };
    note!(
        "{what} on {name}: {} cycles ({method}){hashing}",
        grouped(cost.cycles)
    );
}
