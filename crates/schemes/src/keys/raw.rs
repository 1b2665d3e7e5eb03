//! Keys without a container, which only their lengths tell apart.

use super::{KeyError, PrivateKey, PublicKey, SEED_BYTES, pair_bytes};
use crate::Params;
use crate::spelling::{Spelled, Spelling};

pub(super) fn has_key_length(bytes: &[u8]) -> bool {
    let fits = |params| fits_public(params, bytes.len()) || fits_private(params, bytes.len());
    Params::ALL.into_iter().any(fits)
}

pub(super) fn decode_public(
    raw: &Spelled,
    likely: &[&'static Params],
) -> Result<PublicKey, KeyError> {
    match choose(raw.bytes.len(), likely, fits_public)? {
        Some(params) => Ok(PublicKey::new(params, &raw.bytes)?),
        None if has_key_length(&raw.bytes) => Err(KeyError::NotPublic),
        None => Err(unknown_length(raw)),
    }
}

pub(super) fn decode_private(
    raw: &Spelled,
    likely: &[&'static Params],
) -> Result<PrivateKey, KeyError> {
    let Spelled { bytes, spelling } = raw;
    match choose(bytes.len(), likely, fits_private)? {
        Some(params) if bytes.len() == SEED_BYTES => Ok(PrivateKey::from_seed(params, bytes)?),
        Some(params) => Ok(PrivateKey::from_expanded_or_pair(params, bytes)?),
        None if has_key_length(bytes) => Err(KeyError::NotPrivate),
        None if *spelling != Spelling::Binary && bytes.len() <= 2 * SEED_BYTES => {
            Err(KeyError::SeedLength(*spelling, bytes.len()))
        }
        None => Err(unknown_length(raw)),
    }
}

fn fits_public(params: &Params, length: usize) -> bool {
    length == params.public_key_bytes()
}

fn fits_private(params: &Params, length: usize) -> bool {
    [SEED_BYTES, params.private_key_bytes(), pair_bytes(params)].contains(&length)
}

/// The one set that has keys of this length: among the `likely` ones, or else among all.
fn choose(
    length: usize,
    likely: &[&'static Params],
    fits: fn(&Params, usize) -> bool,
) -> Result<Option<&'static Params>, KeyError> {
    for candidates in [likely, &Params::ALL] {
        let mut sets = candidates.to_vec();
        sets.retain(|params| fits(params, length));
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
