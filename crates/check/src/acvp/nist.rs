//! The cases of NIST's ACVP for ML-DSA.

use rutile_schemes::message::Framing;
use rutile_schemes::mldsa::encoding::PrivateParts;
use rutile_schemes::mldsa::{self, DETERMINISTIC};
use rutile_schemes::{Message, Params};
use rutile_targets::{Job, Op};

use super::case::{Expected, Plan, Step};
use super::fields::{Fields, Result};

/// `answer` is the case's entry in a file of expected results. Answers in either place are compared.
pub(super) fn plan(fields: &Fields, answer: Option<&Fields>) -> Result<Plan> {
    if !fields.has("parameterSet") {
        return Err("`parameterSet` is missing; a file of answers alone needs its prompt".into());
    }
    let params = Params::named(fields.text("parameterSet")?)?;
    let expected = |read: fn(&Fields) -> Result<Vec<Expected>>| -> Result<Vec<Expected>> {
        let given = answer.map(read).transpose()?;
        if given.as_ref().is_some_and(Vec::is_empty) {
            return Err("its expected answer is missing".into());
        }
        Ok([read(fields)?, given.unwrap_or_default()].concat())
    };
    let (op, steps) = match fields.choice("mode", &["keyGen", "sigGen", "sigVer"])? {
        "keyGen" => {
            let job = Job::keygen(params, &fields.array("seed")?);
            (Op::Keygen, vec![Step::new(job, expected(expected_keys)?)])
        }
        "sigGen" => {
            let expected = expected(expected_signature)?;
            (Op::Sign, signing_steps(params, fields, expected)?)
        }
        _ => {
            let (signature, message) = (fields.bytes("signature")?, message(params, fields)?);
            let public_key = fields.bytes("pk")?;
            params.check_public_key_length(&public_key)?;
            let job = Job::verify(params, &public_key, &message, &signature);
            (
                Op::Verify,
                vec![Step::new(job, expected(expected_verdict)?)],
            )
        }
    };
    Ok(Plan::about(params, op, steps))
}

fn signing_steps(
    params: &'static Params,
    fields: &Fields,
    expected: Vec<Expected>,
) -> Result<Vec<Step>> {
    let rnd = || match fields.optional("deterministic", Fields::flag)? {
        Some(true) => Ok(DETERMINISTIC),
        _ => fields.array("rnd"),
    };
    if fields.optional_choice("keyFormat", &["expanded", "seed"])? == Some("seed") {
        let (seed, message) = (fields.array("seed")?, message(params, fields)?);
        return Ok(vec![
            Step::new(Job::keygen(params, &seed), []),
            Step::sign_from_seed(params, seed, message, rnd()?, expected),
        ]);
    }
    let private_key = fields.bytes("sk")?;
    check_private_key(params, &private_key)?;
    let job = Job::sign(params, &private_key, &message(params, fields)?, &rnd()?);
    Ok(vec![Step::new(job, expected)])
}

/// Refuses a key for which the standard defines no signature. A wrong t0 or tr still gives one, and
/// vectors use that to reach rare paths.
pub(super) fn check_private_key(
    params: &'static Params,
    key: &[u8],
) -> std::result::Result<(), rutile_schemes::Error> {
    let parts = PrivateParts::decode(params, key)?;
    let mut secrets = parts.s1.iter().chain(&parts.s2);
    match secrets.all(|secret| secret.norm() <= params.eta) {
        true => Ok(()),
        false => mldsa::public_key_of(params, key).map(drop),
    }
}

pub(super) fn expected_keys(fields: &Fields) -> Result<Vec<Expected>> {
    let hash = fields.optional("keyHash", Fields::bytes)?;
    let mut expected = Vec::from_iter(hash.map(Expected::KeyHash));
    if fields.has("pk") || fields.has("sk") {
        expected.push(Expected::Value("public_key", fields.bytes("pk")?));
        expected.push(Expected::Value("private_key", fields.bytes("sk")?));
    }
    Ok(expected)
}

fn expected_signature(fields: &Fields) -> Result<Vec<Expected>> {
    let signature = fields.optional("signature", Fields::bytes)?;
    Ok(Vec::from_iter(
        signature.map(|it| Expected::Value("signature", it)),
    ))
}

fn expected_verdict(fields: &Fields) -> Result<Vec<Expected>> {
    let verdict = fields.optional("testPassed", Fields::flag)?;
    Ok(Vec::from_iter(verdict.map(Expected::Verdict)))
}

fn message(params: &'static Params, fields: &Fields) -> Result<Message> {
    if fields.optional("externalMu", Fields::flag)? == Some(true) {
        return Ok(Message::Mu(fields.array("mu")?));
    }
    let text = fields.bytes("message")?;
    // Files from before ACVP had interfaces test the internal one.
    if fields.optional_choice("signatureInterface", &["internal", "external"])? != Some("external")
    {
        return Ok(Message::Formatted(text));
    }
    let prehash = match fields.optional_choice("preHash", &["pure", "preHash", "none"])? {
        Some("preHash") => Some(fields.text("hashAlg")?.parse()?),
        _ => None,
    };
    let context = &fields
        .optional("context", Fields::bytes)?
        .unwrap_or_default();
    Ok(Message::new(params, Framing { context, prehash }, &text)?)
}
