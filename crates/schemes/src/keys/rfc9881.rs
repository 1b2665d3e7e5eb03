//! The ASN.1 structures of RFC 9881: PKCS#8 for private keys and SubjectPublicKeyInfo for public ones.
//! Private keys are also read as libraries wrote them before that RFC.

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode, Tag, TagNumber, Tagged};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::structure::fields;
use super::{KeyError, PrivateKey, PublicKey, pair_bytes, private_field, public_field, seed_bytes};
use crate::{Error, ML_DSA_44, ML_DSA_65, ML_DSA_87, ParamSet};

/// Each set with its identifier, and with that of its HashML-DSA, which RFC 9881 bars from keys.
const OIDS: [(ParamSet, ObjectIdentifier, ObjectIdentifier); 3] = [
    (
        ParamSet::MlDsa(ML_DSA_44),
        oid("2.16.840.1.101.3.4.3.17"),
        oid("2.16.840.1.101.3.4.3.32"),
    ),
    (
        ParamSet::MlDsa(ML_DSA_65),
        oid("2.16.840.1.101.3.4.3.18"),
        oid("2.16.840.1.101.3.4.3.33"),
    ),
    (
        ParamSet::MlDsa(ML_DSA_87),
        oid("2.16.840.1.101.3.4.3.19"),
        oid("2.16.840.1.101.3.4.3.34"),
    ),
];

const fn oid(text: &str) -> ObjectIdentifier {
    ObjectIdentifier::new_unwrap(text)
}

const PUBLIC_KEY_FIELD: TagNumber = TagNumber(1);

const SEED_TAG: Tag = Tag::ContextSpecific {
    constructed: false,
    number: TagNumber(0),
};

pub(super) fn algorithm_of(params: ParamSet) -> Result<AlgorithmIdentifierRef<'static>, KeyError> {
    let entry = OIDS.iter().find(|(known, ..)| *known == params);
    Ok(AlgorithmIdentifierRef {
        oid: entry.ok_or(KeyError::RawOnly(params))?.1,
        parameters: None,
    })
}

fn params_of(algorithm: AlgorithmIdentifierRef) -> Result<ParamSet, KeyError> {
    let is_meant = |(_, plain, hashed): &&(_, _, _)| [plain, hashed].contains(&&algorithm.oid);
    match OIDS.iter().find(is_meant) {
        None => Err(KeyError::OtherAlgorithm(algorithm.oid.to_string())),
        Some((params, _, hashed)) if *hashed == algorithm.oid => Err(KeyError::HashLabel(*params)),
        Some(_) if algorithm.parameters.is_some() => Err(KeyError::AlgorithmParameters),
        Some((params, ..)) => Ok(*params),
    }
}

pub(super) fn decode_public(der: &[u8]) -> Result<PublicKey, KeyError> {
    let info = SubjectPublicKeyInfoRef::from_der(der)?;
    let params = params_of(info.algorithm)?;
    let bytes = info.subject_public_key.as_bytes();
    let bytes = bytes.ok_or_else(|| pkcs8::der::Error::from(Tag::BitString.value_error()))?;
    Ok(PublicKey::new(params, bytes)?)
}

pub(super) fn encode_public(key: &PublicKey) -> Result<Vec<u8>, KeyError> {
    let info = SubjectPublicKeyInfoRef {
        algorithm: algorithm_of(key.params)?,
        subject_public_key: BitStringRef::from_bytes(&key.bytes)?,
    };
    Ok(info.to_der()?)
}

/// The `pkcs8` crate's own reader would refuse wolfSSL's public key field.
pub(super) fn decode_private(der: &[u8]) -> Result<PrivateKey, KeyError> {
    let [version, algorithm, private_key, optional @ ..] = &fields(AnyRef::from_der(der)?)?[..]
    else {
        return Err(KeyError::OtherStructure);
    };
    let key = decode_form(params_of(algorithm.decode_as()?)?, private_key.value())?;
    let mut has_public_key = false;
    for field in optional {
        match field.tag() {
            Tag::ContextSpecific {
                number: PUBLIC_KEY_FIELD,
                ..
            } => {
                key.check_stored_public_key(stored_public_key(key.params, *field)?)?;
                has_public_key = true;
            }
            Tag::ContextSpecific { .. } => {}
            other => return Err(KeyError::Der(other.unexpected_error(None).into())),
        }
    }
    // Older releases of wolfSSL store a public key without raising the version.
    match (version.value(), has_public_key) {
        ([0], _) | ([1], true) => Ok(key),
        _ => Err(KeyError::Der(Tag::Integer.value_error().into())),
    }
}

fn decode_form(params: ParamSet, bytes: &[u8]) -> Result<PrivateKey, KeyError> {
    // The older forms have no inner tag. They may start with any byte, but no tagged form is as long.
    if bytes.len() == seed_bytes(params) {
        return Ok(PrivateKey::from_seed(params, bytes)?);
    }
    if [private_field(params).bytes, pair_bytes(params)].contains(&bytes.len()) {
        return Ok(PrivateKey::from_expanded_or_pair(params, bytes)?);
    }
    let form = AnyRef::from_der(bytes).map_err(|_| KeyError::UnknownForm)?;
    match form.tag() {
        SEED_TAG => Ok(PrivateKey::from_seed(params, form.value())?),
        Tag::OctetString if form.value().len() == seed_bytes(params) => Err(KeyError::NestedSeed),
        Tag::OctetString => Ok(PrivateKey::from_expanded_or_pair(params, form.value())?),
        Tag::Sequence => {
            let (seed, expanded) = form.sequence(|fields| {
                let mut next = || <&OctetStringRef>::decode(fields);
                Ok::<_, KeyError>((next()?, next()?))
            })?;
            let key = PrivateKey::from_seed(params, seed.as_bytes())?;
            if key.expanded() != expanded.as_bytes() {
                let fault = "its seed does not expand to the key stored with it";
                return Err(Error::InconsistentKey(fault).into());
            }
            Ok(key)
        }
        _ => Err(KeyError::UnknownForm),
    }
}

/// The field is a BIT STRING, whose first byte counts the unused bits. wolfSSL leaves that byte out.
fn stored_public_key<'a>(params: ParamSet, field: AnyRef<'a>) -> Result<&'a [u8], KeyError> {
    let bits = match field.tag().is_constructed() {
        true => AnyRef::from_der(field.value())?,
        false => field,
    };
    Ok(match bits.value() {
        [0, key @ ..] if key.len() == public_field(params).bytes => key,
        key => key,
    })
}

/// Writes the seed form, which the RFC recommends, whenever the seed is known.
pub(super) fn encode_private(key: &PrivateKey) -> Result<Zeroizing<Vec<u8>>, KeyError> {
    let form = match &key.seed {
        Some(seed) => AnyRef::new(SEED_TAG, &seed[..])?,
        None => AnyRef::new(Tag::OctetString, key.expanded())?,
    };
    let form = Zeroizing::new(form.to_der()?);
    let info = PrivateKeyInfoRef::new(algorithm_of(key.params)?, OctetStringRef::new(&form)?);
    Ok(info.to_der()?.into())
}
