//! The jobs of a random run, with the reference model's answers.
//!
//! A run is a pure function of the seed, the parameter set and its index. It draws a key, a message
//! and `rnd`, and the reference model supplies the later operations' inputs. So every target meets the
//! same work, also one that only verifies.

use rutile_schemes::dsa::{self, Seed};
use rutile_schemes::hash::{XofReader, shake256, squeeze};
use rutile_schemes::message::Framing;
use rutile_schemes::{Message, ParamSet, Params, saber};
use rutile_text::counted;

use crate::{Job, KemJob, Output};

/// The length of a run's message, whose context is empty.
pub const MESSAGE_BYTES: usize = 64;

/// A job of a run, and the answer that it must have.
pub struct Trial {
    /// What the target is given.
    pub job: Job,
    /// The reference model's answer.
    pub expected: Output,
    /// Whether its cost counts. That of a corrupted signature does not.
    pub measured: bool,
}

/// The trials of one run.
pub fn trials(
    params: ParamSet,
    seed: u64,
    index: u64,
    corrupt: bool,
) -> Result<Vec<Trial>, rutile_schemes::Error> {
    match params {
        ParamSet::Dsa(params) => signature_trials(params, seed, index, corrupt),
        ParamSet::Kem(params) => kem_trials(params, seed, index, corrupt),
    }
}

/// The stream from which one run draws its inputs.
pub fn randomness(params: ParamSet, seed: u64, index: u64) -> impl XofReader {
    shake256(&[
        &seed.to_le_bytes(),
        &index.to_le_bytes(),
        params.name().as_bytes(),
    ])
}

/// The same bytes with one bit changed.
pub fn flip_a_bit(mut bytes: Vec<u8>, random: &mut impl XofReader) -> Vec<u8> {
    let bit = u32::from_le_bytes(squeeze(random)) as usize % (8 * bytes.len());
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}

impl Trial {
    fn measured(job: Job, expected: Output) -> Self {
        Trial {
            job,
            expected,
            measured: true,
        }
    }

    fn corrupted(job: Job) -> Result<Self, rutile_schemes::Error> {
        Ok(Trial {
            expected: job.reference()?,
            job,
            measured: false,
        })
    }
}

fn kem_trials(
    params: &'static saber::Params,
    seed: u64,
    index: u64,
    corrupt: bool,
) -> Result<Vec<Trial>, rutile_schemes::Error> {
    let mut random = randomness(params.into(), seed, index);
    let [matrix, secret, rejection, message] = [(); 4].map(|()| squeeze(&mut random));
    let seeds = saber::KeySeeds {
        matrix,
        secret,
        rejection,
    };
    let pair = saber::keygen(params, &seeds);
    let sent = saber::encaps(params, &pair.public_key, &message)?;

    let encaps = KemJob::Encaps {
        public_key: pair.public_key.clone(),
        seed: message.into(),
    };
    let decaps = |ciphertext| {
        let private_key = pair.private_key.clone();
        Job::Kem(
            params,
            KemJob::Decaps {
                private_key,
                ciphertext,
            },
        )
    };
    let mut trials = vec![
        Trial::measured(
            Job::Kem(params, KemJob::Keygen(seeds)),
            Output::KeyPair(pair.clone()),
        ),
        Trial::measured(Job::Kem(params, encaps), Output::Encapsulated(sent.clone())),
        Trial::measured(
            decaps(sent.ciphertext.clone()),
            Output::SharedSecret(sent.secret),
        ),
    ];
    if corrupt {
        trials.push(Trial::corrupted(decaps(flip_a_bit(
            sent.ciphertext,
            &mut random,
        )))?);
    }
    Ok(trials)
}

fn signature_trials(
    params: &'static Params,
    seed: u64,
    index: u64,
    corrupt: bool,
) -> Result<Vec<Trial>, rutile_schemes::Error> {
    let mut random = randomness(params.into(), seed, index);
    let (key_seed, rnd): (Seed, Seed) = (squeeze(&mut random), squeeze(&mut random));
    let text: [u8; MESSAGE_BYTES] = squeeze(&mut random);
    let message = Message::new(params, Framing::default(), &text)?;
    let pair = dsa::keygen(params, &key_seed);
    let signed = dsa::sign(params, &pair.private_key, &message, &rnd)?;

    let verify = |signature: &[u8]| Job::verify(params, &pair.public_key, &message, signature);
    let sign = Job::sign(params, &pair.private_key, &message, &rnd);
    let mut trials = vec![
        Trial::measured(
            Job::keygen(params, &key_seed),
            Output::KeyPair(pair.clone()),
        ),
        Trial::measured(sign, Output::Signed(signed.clone())),
        Trial::measured(verify(&signed.signature), Output::Verdict(true)),
    ];
    if corrupt {
        trials.push(Trial::corrupted(verify(&flip_a_bit(
            signed.signature,
            &mut random,
        )))?);
    }
    Ok(trials)
}

/// Where an answer first departs from the right one.
pub fn difference(actual: &Output, expected: &Output) -> Option<String> {
    match (actual, expected) {
        (Output::KeyPair(actual), Output::KeyPair(expected)) => {
            byte_difference("public key", &actual.public_key, &expected.public_key).or_else(|| {
                byte_difference("private key", &actual.private_key, &expected.private_key)
            })
        }
        (Output::Signed(actual), Output::Signed(expected)) => {
            attempts_difference(actual.attempts, expected.attempts)
                .or_else(|| byte_difference("signature", &actual.signature, &expected.signature))
        }
        (Output::Encapsulated(actual), Output::Encapsulated(expected)) => {
            byte_difference("ciphertext", &actual.ciphertext, &expected.ciphertext)
                .or_else(|| byte_difference("shared secret", &actual.secret, &expected.secret))
        }
        (Output::SharedSecret(actual), Output::SharedSecret(expected)) => {
            byte_difference("shared secret", actual, expected)
        }
        _ if actual == expected => None,
        (Output::Verdict(true), _) => Some("an invalid signature was accepted".to_owned()),
        (Output::Verdict(false), _) => Some("a valid signature was refused".to_owned()),
        _ => Some("the answer is that of another operation".to_owned()),
    }
}

/// How a count of attempts differs from the right one, if it does.
pub fn attempts_difference(actual: u32, expected: u32) -> Option<String> {
    let took = || counted(actual.into(), "attempt");
    (actual != expected).then(|| format!("signing took {}, not {expected}", took()))
}

/// Where a byte string first differs from the right one, if it does.
pub fn byte_difference(what: &str, actual: &[u8], expected: &[u8]) -> Option<String> {
    if actual.len() != expected.len() {
        return Some(format!(
            "the {what} has {} bytes, not {}",
            actual.len(),
            expected.len()
        ));
    }
    let mut wrong = (0..actual.len()).filter(|&i| actual[i] != expected[i]);
    let first = wrong.next()?;
    Some(format!(
        "the {what} is wrong in {} of {} bytes; byte {first} is {:#04x}, not {:#04x}",
        1 + wrong.count(),
        actual.len(),
        actual[first],
        expected[first],
    ))
}
