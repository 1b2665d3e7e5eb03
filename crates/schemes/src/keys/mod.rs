//! Key files: RFC 9881 and its forerunners in PEM or DER, or the standard's own byte strings. All
//! but PEM may be in binary, hex or base64.

mod error;
mod pem;
mod raw;
mod rfc9881;
mod structure;

use zeroize::Zeroizing;

use self::structure::Structure;
use crate::dsa::{self, KeyPair, Seed};
use crate::spelling::Spelled;
use crate::{Error, Params};

pub use error::KeyError;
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
            Contents::Der(der) => match Structure::of(&der)? {
                Structure::Public => {
                    let key = rfc9881::decode_public(&der)?;
                    let private = other_block(file, PRIVATE_LABEL, rfc9881::decode_private);
                    ensure_pair(private.as_ref(), Some(&key))?;
                    Ok(key)
                }
                other => Err(other.refusal()),
            },
            Contents::Raw(raw) => raw::decode_public(&raw, likely),
        }
    }

    /// Derives it from a private key's file, or else reads a public key's.
    pub fn of_either(file: &[u8], likely: &[&'static Params]) -> Result<Self, KeyError> {
        match PrivateKey::parse(file, likely) {
            Err(KeyError::NotPrivate) => PublicKey::parse(file, likely),
            Err(KeyError::WrongLabel { found, .. }) if !found.ends_with(PRIVATE_LABEL) => {
                PublicKey::parse(file, likely)
            }
            private => Ok(private?.public_key()),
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

    /// Takes the standard's private key, alone or followed by its public key.
    fn from_expanded_or_pair(params: &'static Params, bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() != pair_bytes(params) {
            return PrivateKey::from_expanded(params, bytes);
        }
        let (private, public) = bytes.split_at(params.private_key_bytes());
        let key = PrivateKey::from_expanded(params, private)?;
        key.check_stored_public_key(public)?;
        Ok(key)
    }

    fn check_stored_public_key(&self, stored: &[u8]) -> Result<(), Error> {
        let fault = Error::InconsistentKey("the public key stored with it is not its own");
        (stored == self.pair.public_key).then_some(()).ok_or(fault)
    }

    /// Reads a file in any format and form. A raw seed is taken for the one set that is `likely`.
    pub fn parse(file: &[u8], likely: &[&'static Params]) -> Result<Self, KeyError> {
        match Contents::of(file, PRIVATE_LABEL)? {
            Contents::Der(der) => match Structure::of(&der)? {
                Structure::Private => {
                    let key = rfc9881::decode_private(&der)?;
                    let public = other_block(file, PUBLIC_LABEL, rfc9881::decode_public);
                    ensure_pair(Some(&key), public.as_ref())?;
                    Ok(key)
                }
                other => Err(other.refusal()),
            },
            Contents::Raw(raw) => raw::decode_private(&raw, likely),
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

/// Whether a file holds a private key: any that [`PrivateKey::parse`] reads for some set, or one in a
/// container that says so, be it encrypted, damaged or of another algorithm.
pub fn holds_private_key(file: &[u8]) -> bool {
    if pem::mentions_private_key(&Zeroizing::new(rutile_text::decode(file).into_owned())) {
        return true;
    }
    match Contents::of(file, PRIVATE_LABEL) {
        Ok(Contents::Der(der)) => structure::is_secret(&der),
        Ok(Contents::Raw(raw)) => matches!(
            raw::decode_private(&raw, &[]),
            Ok(_) | Err(KeyError::Ambiguous { .. })
        ),
        Err(_) => false,
    }
}

/// The key in a PEM file's block of this label, if it has one that can be read.
fn other_block<Key>(
    file: &[u8],
    label: &'static str,
    decode: fn(&[u8]) -> Result<Key, KeyError>,
) -> Option<Key> {
    let text = Zeroizing::new(rutile_text::decode(file).into_owned());
    decode(&pem::decode(&text, label).ok()??).ok()
}

/// With two keys in a file, signing would use one and verifying the other.
fn ensure_pair(private: Option<&PrivateKey>, public: Option<&PublicKey>) -> Result<(), KeyError> {
    match private.zip(public) {
        Some((private, public)) if private.public_key() != *public => Err(KeyError::NoPair),
        _ => Ok(()),
    }
}

const SEED_BYTES: usize = size_of::<Seed>();

/// The length of a private key that is followed by its public key.
fn pair_bytes(params: &Params) -> usize {
    params.private_key_bytes() + params.public_key_bytes()
}

/// A key file, stripped of its PEM, hex or base64.
enum Contents {
    Der(Zeroizing<Vec<u8>>),
    Raw(Spelled),
}

impl Contents {
    fn of(file: &[u8], label: &'static str) -> Result<Self, KeyError> {
        let text = Zeroizing::new(rutile_text::decode(file).into_owned());
        if let Some(der) = pem::decode(&text, label)? {
            return Ok(Contents::Der(der));
        }
        let spelled = Spelled::read(file)?;
        let bytes = &spelled.bytes;
        let may_be_raw = raw::has_key_length(bytes);
        if !may_be_raw && text.trim().is_empty() {
            Err(KeyError::Empty)
        } else if structure::is_surely_der(bytes) || !may_be_raw && structure::starts_as_der(bytes)
        {
            Ok(Contents::Der(spelled.bytes))
        } else {
            Ok(Contents::Raw(spelled))
        }
    }
}
