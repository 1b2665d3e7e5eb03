//! Key files: RFC 9881 in PEM or DER, or the standard's own byte strings, in binary or hex.

mod pem;
mod rfc9881;

use zeroize::Zeroizing;

use crate::dsa::{self, KeyPair, Seed};
use crate::{Error, Params, text};

pub use pem::starts_as_pem;

const PRIVATE_LABEL: &str = "PRIVATE KEY";
const PUBLIC_LABEL: &str = "PUBLIC KEY";

/// How a key is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// RFC 9881, as text.
    Pem,
    /// RFC 9881, in binary.
    Der,
    /// The standard's byte string; for a private key, the expanded one.
    Raw,
}

/// Why a key cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum KeyError {
    #[error(transparent)]
    Scheme(#[from] Error),
    #[error("the file is empty")]
    Empty,
    #[error("the PEM block is damaged: {0}")]
    Pem(&'static str),
    #[error("the PEM block is labelled {found:?}, but a {wanted:?} is needed")]
    WrongLabel { found: String, wanted: &'static str },
    #[error("the file holds {0} keys; keep one key in a file")]
    SeveralKeys(usize),
    #[error("this is a public key, but a private key is needed")]
    NotPrivate,
    #[error("this is a private key, but a public key is needed")]
    NotPublic,
    #[error("the key is encrypted; decrypt it first, as `openssl pkey` does")]
    Encrypted,
    #[error("the ASN.1 structure is malformed: {0}")]
    Der(pkcs8::der::Error),
    #[error("this is not an ML-DSA key: its algorithm is {0}")]
    OtherAlgorithm(String),
    #[error("the algorithm identifier has parameters, which RFC 9881 forbids")]
    AlgorithmParameters,
    #[error("the private key has none of the three forms of RFC 9881 (seed, expanded, both)")]
    UnknownForm,
    #[error("it is neither PEM nor DER, and no raw key has {0} bytes")]
    UnknownLength(usize),
    #[error("a raw key of {length} bytes could be {}", names(.sets))]
    Ambiguous {
        length: usize,
        sets: Vec<&'static Params>,
    },
    #[error("{0} keys have no PEM or DER encoding, only the raw one")]
    RawOnly(&'static Params),
}

impl From<pkcs8::der::Error> for KeyError {
    fn from(error: pkcs8::der::Error) -> Self {
        KeyError::Der(error)
    }
}

fn names(sets: &[&Params]) -> String {
    let names: Vec<&str> = sets.iter().map(|params| params.name).collect();
    names.join(" or ")
}

/// A public key of a known parameter set.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PublicKey {
    params: &'static Params,
    bytes: Vec<u8>,
}

impl PublicKey {
    /// Takes the standard's byte string.
    pub fn new(params: &'static Params, bytes: &[u8]) -> Result<Self, Error> {
        params.check_public_key_length(bytes)?;
        let bytes = bytes.to_vec();
        Ok(PublicKey { params, bytes })
    }

    /// Reads a file in any format. A raw key whose length fits several sets is taken for the one
    /// among them that is `likely`.
    pub fn parse(file: &[u8], likely: &[&'static Params]) -> Result<Self, KeyError> {
        match Contents::of(file, PUBLIC_LABEL)? {
            Contents::Der(der) if rfc9881::is_private(&der) => Err(KeyError::NotPublic),
            Contents::Der(der) => rfc9881::decode_public(&der),
            Contents::Raw(raw) if is_raw_private(&raw) => Err(KeyError::NotPublic),
            Contents::Raw(raw) => {
                let params = choose(&raw, likely, Params::public_key_bytes)?;
                Ok(PublicKey::new(params, &raw)?)
            }
        }
    }

    /// The contents of a key file.
    pub fn encode(&self, format: Format) -> Result<Vec<u8>, KeyError> {
        match format {
            Format::Pem => pem::encode(PUBLIC_LABEL, &rfc9881::encode_public(self)?),
            Format::Der => rfc9881::encode_public(self),
            Format::Raw => Ok(self.bytes.clone()),
        }
    }

    /// The parameter set.
    pub fn params(&self) -> &'static Params {
        self.params
    }

    /// The standard's byte string.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// A private key whose parts agree. It is wiped when dropped.
#[derive(Clone)]
pub struct PrivateKey {
    params: &'static Params,
    seed: Option<Zeroizing<Seed>>,
    pair: KeyPair,
}

impl PrivateKey {
    /// Takes the pair that a target has made from `seed`.
    pub fn generated(params: &'static Params, seed: &Seed, pair: KeyPair) -> Self {
        let seed = Some(Zeroizing::new(*seed));
        PrivateKey { params, seed, pair }
    }

    /// Expands a 32-byte seed with the reference model.
    pub fn from_seed(params: &'static Params, bytes: &[u8]) -> Result<Self, Error> {
        let mut seed = Zeroizing::new(Seed::default());
        params.check_length("seed", bytes, seed.len())?;
        seed.copy_from_slice(bytes);
        Ok(PrivateKey::generated(
            params,
            &seed,
            dsa::keygen(params, &seed),
        ))
    }

    /// Takes the standard's byte string, and checks its ranges, `t0` and `tr`.
    pub fn from_expanded(params: &'static Params, bytes: &[u8]) -> Result<Self, Error> {
        let pair = KeyPair {
            public_key: dsa::public_key_of(params, bytes)?,
            private_key: bytes.to_vec().into(),
        };
        let seed = None;
        Ok(PrivateKey { params, seed, pair })
    }

    /// Reads a file in any format and form. A raw seed is taken for the one set that is `likely`.
    pub fn parse(file: &[u8], likely: &[&'static Params]) -> Result<Self, KeyError> {
        match Contents::of(file, PRIVATE_LABEL)? {
            Contents::Der(der) if rfc9881::is_public(&der) => Err(KeyError::NotPrivate),
            Contents::Der(der) => rfc9881::decode_private(&der),
            Contents::Raw(raw) if is_raw_public(&raw) => Err(KeyError::NotPrivate),
            Contents::Raw(raw) if raw.len() == size_of::<Seed>() => {
                let params = choose(&raw, likely, |_| size_of::<Seed>())?;
                Ok(PrivateKey::from_seed(params, &raw)?)
            }
            Contents::Raw(raw) => {
                let params = choose(&raw, likely, Params::private_key_bytes)?;
                Ok(PrivateKey::from_expanded(params, &raw)?)
            }
        }
    }

    /// The contents of a key file.
    pub fn encode(&self, format: Format) -> Result<Zeroizing<Vec<u8>>, KeyError> {
        match format {
            Format::Pem => Ok(pem::encode(PRIVATE_LABEL, &rfc9881::encode_private(self)?)?.into()),
            Format::Der => rfc9881::encode_private(self),
            Format::Raw => Ok(self.pair.private_key.clone()),
        }
    }

    /// The parameter set.
    pub fn params(&self) -> &'static Params {
        self.params
    }

    /// The standard's byte string.
    pub fn expanded(&self) -> &[u8] {
        &self.pair.private_key
    }

    /// The matching public key.
    pub fn public_key(&self) -> PublicKey {
        PublicKey {
            params: self.params,
            bytes: self.pair.public_key.clone(),
        }
    }
}

/// A key file, stripped of its PEM or hex.
enum Contents {
    Der(Zeroizing<Vec<u8>>),
    Raw(Zeroizing<Vec<u8>>),
}

impl Contents {
    fn of(file: &[u8], label: &'static str) -> Result<Self, KeyError> {
        let text = Zeroizing::new(text::decode(file).into_owned());
        if let Some(der) = pem::decode(&text, label)? {
            return Ok(Contents::Der(der));
        }
        // A raw key may happen to consist of hex digits, but then it is half of no key.
        let bytes = Zeroizing::new(match text::parse_hex(&text) {
            Some(bytes) if has_raw_length(&bytes) || !has_raw_length(file) => bytes,
            _ => file.to_vec(),
        });
        const SEQUENCE: u8 = 0x30;
        match bytes.first() {
            None => Err(KeyError::Empty),
            Some(&SEQUENCE) if rfc9881::is_private(&bytes) || rfc9881::is_public(&bytes) => {
                Ok(Contents::Der(bytes))
            }
            Some(&SEQUENCE) if rfc9881::is_encrypted(&bytes) => Err(KeyError::Encrypted),
            Some(_) => Ok(Contents::Raw(bytes)),
        }
    }
}

fn is_raw_public(raw: &[u8]) -> bool {
    Params::ALL
        .iter()
        .any(|params| params.public_key_bytes() == raw.len())
}

fn is_raw_private(raw: &[u8]) -> bool {
    let is_expanded = |params: &&Params| params.private_key_bytes() == raw.len();
    raw.len() == size_of::<Seed>() || Params::ALL.iter().any(is_expanded)
}

fn has_raw_length(raw: &[u8]) -> bool {
    is_raw_public(raw) || is_raw_private(raw)
}

/// The one set whose keys are as long as `raw`: among the `likely` ones, or else among all.
fn choose(
    raw: &[u8],
    likely: &[&'static Params],
    key_bytes: impl Fn(&Params) -> usize,
) -> Result<&'static Params, KeyError> {
    let length = raw.len();
    for candidates in [likely, &Params::ALL] {
        let mut sets = candidates.to_vec();
        sets.retain(|params| key_bytes(params) == length);
        match sets[..] {
            [] => {}
            [params] => return Ok(params),
            _ => return Err(KeyError::Ambiguous { length, sets }),
        }
    }
    Err(KeyError::UnknownLength(length))
}
