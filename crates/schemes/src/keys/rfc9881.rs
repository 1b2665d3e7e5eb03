//! The ASN.1 structures of RFC 9881: PKCS#8 for private keys and SubjectPublicKeyInfo for public ones.

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{Decode, Encode, Tag, TagNumber, Tagged};
use pkcs8::{AlgorithmIdentifierRef, ObjectIdentifier, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::{KeyError, PrivateKey, PublicKey};
use crate::{Error, ML_DSA_44, ML_DSA_65, ML_DSA_87, Params};

const OIDS: [(&Params, ObjectIdentifier); 3] = [
    (
        ML_DSA_44,
        ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.17"),
    ),
    (
        ML_DSA_65,
        ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.18"),
    ),
    (
        ML_DSA_87,
        ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3.19"),
    ),
];

const SEED_TAG: Tag = Tag::ContextSpecific {
    constructed: false,
    number: TagNumber(0),
};

fn algorithm_of(params: &'static Params) -> Result<AlgorithmIdentifierRef<'static>, KeyError> {
    let entry = OIDS.iter().find(|(known, _)| *known == params);
    Ok(AlgorithmIdentifierRef {
        oid: entry.ok_or(KeyError::RawOnly(params))?.1,
        parameters: None,
    })
}

fn params_of(algorithm: AlgorithmIdentifierRef) -> Result<&'static Params, KeyError> {
    match OIDS.iter().find(|(_, oid)| *oid == algorithm.oid) {
        None => Err(KeyError::OtherAlgorithm(algorithm.oid.to_string())),
        Some(_) if algorithm.parameters.is_some() => Err(KeyError::AlgorithmParameters),
        Some((params, _)) => Ok(params),
    }
}

pub(super) fn is_private(der: &[u8]) -> bool {
    PrivateKeyInfoRef::from_der(der).is_ok()
}

pub(super) fn is_public(der: &[u8]) -> bool {
    SubjectPublicKeyInfoRef::from_der(der).is_ok()
}

/// Whether this has the shape of PKCS#8's EncryptedPrivateKeyInfo.
pub(super) fn is_encrypted(der: &[u8]) -> bool {
    let parse = |outer: AnyRef| {
        outer.sequence(|fields| {
            AlgorithmIdentifierRef::decode(fields)?;
            <&OctetStringRef>::decode(fields).map(drop)
        })
    };
    AnyRef::from_der(der).and_then(parse).is_ok()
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

pub(super) fn decode_private(der: &[u8]) -> Result<PrivateKey, KeyError> {
    let info = PrivateKeyInfoRef::from_der(der)?;
    let params = params_of(info.algorithm)?;
    let form = AnyRef::from_der(info.private_key.as_bytes()).map_err(|_| KeyError::UnknownForm)?;
    let key = match form.tag() {
        SEED_TAG => PrivateKey::from_seed(params, form.value())?,
        Tag::OctetString => PrivateKey::from_expanded(params, form.value())?,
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
            key
        }
        _ => return Err(KeyError::UnknownForm),
    };
    let differs = |stored: BitStringRef| stored.as_bytes() != Some(&key.pair.public_key);
    if info.public_key.is_some_and(differs) {
        return Err(Error::InconsistentKey("the public key stored with it is not its own").into());
    }
    Ok(key)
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
