//! The cases of a flat list of known answers, for ML-DSA, Dilithium and Saber.

use rutile_schemes::dsa::DETERMINISTIC;
use rutile_schemes::{Message, ParamSet, Params, saber};
use rutile_targets::{Job, KemJob, Output};

use super::case::{Expected, Plan, Step};
use super::fields::{Fields, Result};
use super::nist::{expected_keys, key_pair};

pub(super) fn plan(fields: &Fields) -> Result<Plan> {
    let name = fields
        .text("parameterSet")
        .or_else(|_| fields.text("algorithm"))?;
    Ok(Plan::any_of(match name.parse()? {
        ParamSet::Dsa(params) => signature_steps(params, fields)?,
        ParamSet::Kem(params) => kem_steps(params, fields)?,
    }))
}

/// A case for Saber gives its randomness, both keys, the ciphertext and the shared secret.
fn kem_steps(params: &'static saber::Params, fields: &Fields) -> Result<Vec<Step>> {
    let seeds = saber::KeySeeds {
        matrix: fields.array("randSeedA")?,
        secret: fields.array("randSeedS")?,
        rejection: fields.array("randZ")?,
    };
    let pair = key_pair(fields)?;
    let (ciphertext, secret) = (fields.bytes("ct")?, fields.array("ss")?);
    params.check_public_key_length(&pair.public_key)?;
    params.check_decaps_lengths(&pair.private_key, &ciphertext)?;
    let encaps = KemJob::Encaps {
        public_key: pair.public_key.clone(),
        seed: fields.array("randEncaps")?.into(),
    };
    let decaps = KemJob::Decaps {
        private_key: pair.private_key.clone(),
        ciphertext: ciphertext.clone(),
    };
    let step = |job, output| Step::new(Job::Kem(params, job), [Expected::Output(output)]);
    Ok(vec![
        step(KemJob::Keygen(seeds), Output::KeyPair(pair)),
        step(
            encaps,
            Output::Encapsulated(saber::Encapsulated { ciphertext, secret }),
        ),
        step(decaps, Output::SharedSecret(secret)),
    ])
}

/// A case starts from a seed and signs deterministically. NIST's rejection cases give hashes of the
/// answers, and the round-3.1 cases the answers themselves.
fn signature_steps(params: &'static Params, fields: &Fields) -> Result<Vec<Step>> {
    let seed = fields.array("seed")?;
    let keygen = Step::new(Job::keygen(params, &seed), expected_keys(fields)?);
    let sign =
        |message, expected| Step::sign_from_seed(params, seed, message, DETERMINISTIC, [expected]);
    if fields.has("signatureHash") {
        let expected = Expected::SignatureHash {
            hash: fields.bytes("signatureHash")?,
            attempts: fields.optional("attempts", Fields::number)?,
        };
        let message = Message::Formatted(fields.bytes("message")?);
        return Ok(vec![keygen, sign(message, expected)]);
    }
    let message = Message::Formatted(fields.bytes("msg")?);
    let (signature, public_key) = (fields.bytes("sig")?, fields.bytes("pk")?);
    params.check_public_key_length(&public_key)?;
    let verify = Job::verify(params, &public_key, &message, &signature);
    Ok(vec![
        keygen,
        sign(message, Expected::Signature(signature)),
        Step::new(verify, [Expected::verdict(true)]),
    ])
}
