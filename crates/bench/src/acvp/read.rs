//! From JSON to cases.

use std::error::Error;

use rutile_schemes::dsa::{self, DETERMINISTIC, KeyPair};
use rutile_schemes::message::Framing;
use rutile_schemes::{Message, ParamSet, Params, saber, text};
use rutile_targets::{Job, KemJob, Output};
use serde_json::Value;

use super::fields::Fields;
use super::response::Header;
use super::{Case, Expected, FormatError, Step, VectorSet};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

impl VectorSet {
    /// Reads a file. `answers` is the `expectedResults.json` that goes with a prompt.
    pub fn parse(file: &[u8], answers: Option<&[u8]>) -> std::result::Result<Self, FormatError> {
        read(file, answers).map_err(|error| FormatError(error.to_string()))
    }
}

fn read(file: &[u8], answers: Option<&[u8]>) -> Result<VectorSet> {
    let (version, body) = document(file)?;
    let answers = answers.map(document).transpose();
    let answers = answers.map_err(|error| format!("its expected results: {error}"))?;
    let top = Fields(vec![&body]);
    let mut cases = Vec::new();
    if top.has("testGroups") {
        top.choice("algorithm", &["ML-DSA"])?;
        for group in top.list("testGroups")? {
            for test in Fields(vec![group]).list("tests")? {
                let answer = answers
                    .as_ref()
                    .and_then(|(_, all)| answer_to(group, test, all));
                let scopes = [Some(test), answer, Some(group), Some(&body)];
                cases.push(case(
                    &Fields(scopes.into_iter().flatten().collect()),
                    cases.len(),
                    acvp_steps,
                )?);
            }
        }
    } else if top.has("tests") {
        for test in top.list("tests")? {
            cases.push(case(
                &Fields(vec![test, &body]),
                cases.len(),
                known_answer_steps,
            )?);
        }
    } else {
        return Err("this is not a vector set: it has neither `testGroups` nor `tests`".into());
    }
    if cases.is_empty() {
        return Err("it has no test cases".into());
    }
    let wants_answers = answers.is_some() || cases.iter().any(Case::has_answer);
    if let Some(open) = cases
        .iter()
        .find(|case| wants_answers && !case.has_answer())
    {
        return Err(format!("{}: its expected answer is missing", open.label).into());
    }
    Ok(VectorSet {
        cases,
        header: Header::new(version, &top),
    })
}

/// The protocol's version object, if the file has the server's wrapping, and the vector set.
fn document(file: &[u8]) -> Result<(Option<Value>, Value)> {
    let json = serde_json::from_str(&text::decode(file));
    match json.map_err(|error| format!("this is not JSON: {error}"))? {
        Value::Array(mut parts) => match (parts.pop(), parts.pop()) {
            (Some(body), version) if parts.is_empty() => Ok((version, body)),
            _ => Err("a list must hold one vector set, after at most a version".into()),
        },
        body => Ok((None, body)),
    }
}

fn answer_to<'a>(group: &Value, test: &Value, answers: &'a Value) -> Option<&'a Value> {
    let same = |parent: &'a Value, list: &str, id: &str, wanted: &Value| {
        let wanted = Fields(vec![wanted]).get(id)?;
        let mut items = Fields(vec![parent]).list(list).ok()?.iter();
        items.find(|item| Fields(vec![item]).get(id) == Some(wanted))
    };
    same(
        same(answers, "testGroups", "tgId", group)?,
        "tests",
        "tcId",
        test,
    )
}

fn case(fields: &Fields, index: usize, steps: fn(&Fields) -> Result<Vec<Step>>) -> Result<Case> {
    let id = fields.get("tcId").cloned();
    let mut label = id
        .as_ref()
        .map_or(format!("case {index}"), |id| format!("tcId {id}"));
    let details = ["parameterSet", "reason"].map(|name| fields.text(name));
    let details: Vec<&str> = details.into_iter().flatten().collect();
    if !details.is_empty() {
        label += &format!(" ({})", details.join(", ").replace(char::is_control, " "));
    }
    Ok(Case {
        steps: steps(fields).map_err(|error| format!("{label}: {error}"))?,
        group_id: fields.get("tgId").cloned().unwrap_or_default(),
        id: id.unwrap_or_default(),
        label,
    })
}

fn acvp_steps(fields: &Fields) -> Result<Vec<Step>> {
    if !fields.has("parameterSet") {
        return Err("`parameterSet` is missing; a file of answers alone needs its prompt".into());
    }
    let params = Params::named(fields.text("parameterSet")?)?;
    let step = match fields.choice("mode", &["keyGen", "sigGen", "sigVer"])? {
        "keyGen" => keygen_step(params, fields)?,
        "sigGen" => {
            let private_key = fields.bytes("sk")?;
            params.check_private_key_length(&private_key)?;
            let rnd = match fields.optional("deterministic", Fields::flag)? {
                Some(true) => DETERMINISTIC,
                _ => fields.array("rnd")?,
            };
            Step {
                job: Job::sign(params, &private_key, &message(params, fields)?, &rnd),
                expected: fields
                    .optional("signature", Fields::bytes)?
                    .map(Expected::Signature),
            }
        }
        _ => {
            let verdict = fields.optional("testPassed", Fields::flag)?;
            let signature = fields.bytes("signature")?;
            verify_step(
                params,
                fields,
                &message(params, fields)?,
                &signature,
                verdict,
            )?
        }
    };
    Ok(vec![step])
}

fn keygen_step(params: &'static Params, fields: &Fields) -> Result<Step> {
    let expected = if fields.has("keyHash") {
        Some(Expected::KeyHash(fields.bytes("keyHash")?))
    } else if fields.has("pk") || fields.has("sk") {
        Some(Expected::Output(Output::KeyPair(key_pair(fields)?)))
    } else {
        None
    };
    let job = Job::keygen(params, &fields.array("seed")?);
    Ok(Step { job, expected })
}

fn verify_step(
    params: &'static Params,
    fields: &Fields,
    message: &Message,
    signature: &[u8],
    verdict: Option<bool>,
) -> Result<Step> {
    let public_key = fields.bytes("pk")?;
    params.check_public_key_length(&public_key)?;
    Ok(Step {
        job: Job::verify(params, &public_key, message, signature),
        expected: verdict.map(Output::Verdict).map(Expected::Output),
    })
}

fn message(params: &'static Params, fields: &Fields) -> Result<Message> {
    let choice = |name, choices| fields.optional(name, |fields, name| fields.choice(name, choices));
    if fields.optional("externalMu", Fields::flag)? == Some(true) {
        return Ok(Message::Mu(fields.array("mu")?));
    }
    let text = fields.bytes("message")?;
    // Files from before ACVP had interfaces test the internal one.
    if choice("signatureInterface", &["internal", "external"])? != Some("external") {
        return Ok(Message::Formatted(text));
    }
    let prehash = match choice("preHash", &["pure", "preHash", "none"])? {
        Some("preHash") => Some(fields.text("hashAlg")?.parse()?),
        _ => None,
    };
    let context = &fields
        .optional("context", Fields::bytes)?
        .unwrap_or_default();
    Ok(Message::new(params, Framing { context, prehash }, &text)?)
}

fn known_answer_steps(fields: &Fields) -> Result<Vec<Step>> {
    let name = fields
        .text("parameterSet")
        .or_else(|_| fields.text("algorithm"))?;
    match name.parse()? {
        ParamSet::Dsa(params) => signature_steps(params, fields),
        ParamSet::Kem(params) => kem_steps(params, fields),
    }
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
    let step = |job, output| Step {
        job: Job::Kem(params, job),
        expected: Some(Expected::Output(output)),
    };
    Ok(vec![
        step(KemJob::Keygen(seeds), Output::KeyPair(pair)),
        step(
            encaps,
            Output::Encapsulated(saber::Encapsulated { ciphertext, secret }),
        ),
        step(decaps, Output::SharedSecret(secret)),
    ])
}

fn key_pair(fields: &Fields) -> Result<KeyPair> {
    Ok(KeyPair {
        public_key: fields.bytes("pk")?,
        private_key: fields.bytes("sk")?.into(),
    })
}

/// A case of a flat list starts from a seed and signs deterministically. NIST's rejection cases give
/// hashes of the answers, and the round-3.1 cases the answers themselves.
fn signature_steps(params: &'static Params, fields: &Fields) -> Result<Vec<Step>> {
    let mut steps = vec![keygen_step(params, fields)?];
    let private_key = dsa::keygen(params, &fields.array("seed")?).private_key;
    let sign = |message: &Message, expected| Step {
        job: Job::sign(params, &private_key, message, &DETERMINISTIC),
        expected: Some(expected),
    };
    if fields.has("signatureHash") {
        let expected = Expected::SignatureHash {
            hash: fields.bytes("signatureHash")?,
            attempts: fields.optional("attempts", Fields::number)?,
        };
        steps.push(sign(
            &Message::Formatted(fields.bytes("message")?),
            expected,
        ));
    } else {
        let (message, signature) = (
            Message::Formatted(fields.bytes("msg")?),
            fields.bytes("sig")?,
        );
        steps.push(sign(&message, Expected::Signature(signature.clone())));
        steps.push(verify_step(
            params,
            fields,
            &message,
            &signature,
            Some(true),
        )?);
    }
    Ok(steps)
}
