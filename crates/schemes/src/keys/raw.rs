//! Keys without a container, which only their lengths tell apart.

use super::{
    KeyError, PrivateKey, PublicKey, pair_bytes, private_field, public_field, seed_bytes, sets,
};
use crate::ParamSet;
use crate::spelling::{Spelled, Spelling};

/// Hex or base64 of up to this many bytes was probably meant as a seed.
const LIKELY_SEED_BYTES: usize = 64;

pub(super) fn has_key_length(bytes: &[u8]) -> bool {
    let fits = |params| fits_public(params, bytes.len()) || fits_private(params, bytes.len());
    sets().into_iter().any(fits)
}

pub(super) fn decode_public(raw: &Spelled, likely: &[ParamSet]) -> Result<PublicKey, KeyError> {
    match choose(raw.bytes.len(), likely, fits_public)? {
        Some(params) => Ok(PublicKey::new(params, &raw.bytes)?),
        None if has_key_length(&raw.bytes) => Err(KeyError::NotPublic),
        None => Err(unknown_length(raw)),
    }
}

pub(super) fn decode_private(raw: &Spelled, likely: &[ParamSet]) -> Result<PrivateKey, KeyError> {
    let Spelled { bytes, spelling } = raw;
    match choose(bytes.len(), likely, fits_private)? {
        Some(params) if bytes.len() == seed_bytes(params) => {
            Ok(PrivateKey::from_seed(params, bytes)?)
        }
        Some(params) => Ok(PrivateKey::from_expanded_or_pair(params, bytes)?),
        None if has_key_length(bytes) => Err(KeyError::NotPrivate),
        None if *spelling != Spelling::Binary && bytes.len() <= LIKELY_SEED_BYTES => {
            Err(KeyError::SeedLength(*spelling, bytes.len()))
        }
        None => Err(unknown_length(raw)),
    }
}

fn fits_public(params: ParamSet, length: usize) -> bool {
    length == public_field(params).bytes
}

fn fits_private(params: ParamSet, length: usize) -> bool {
    [
        seed_bytes(params),
        private_field(params).bytes,
        pair_bytes(params),
    ]
    .contains(&length)
}

/// The one set that has keys of this length: among the `likely` ones, or else among all.
fn choose(
    length: usize,
    likely: &[ParamSet],
    fits: fn(ParamSet, usize) -> bool,
) -> Result<Option<ParamSet>, KeyError> {
    for candidates in [likely, &sets()] {
        let mut sets = candidates.to_vec();
        sets.retain(|&params| params.scheme().has_key_files() && fits(params, length));
        match sets[..] {
            [] => {}
            [params] => return Ok(Some(params)),
            _ => return Err(KeyError::Ambiguous { length, sets }),
        }
    }
    Ok(None)
}

fn unknown_length(raw: &Spelled) -> KeyError {
    match raw.spelling {
        Spelling::Binary => KeyError::UnknownLength(raw.bytes.len()),
        spelling => KeyError::UnknownSpelledLength(spelling, raw.bytes.len()),
    }
}
