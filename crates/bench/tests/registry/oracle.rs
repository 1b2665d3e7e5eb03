//! The targets against the `fips204` crate, which shares no code with us.

use fips204::traits::{KeyGen, SerDes, Signer, Verifier};
use rutile_schemes::hash::h;
use rutile_schemes::message::Framing;
use rutile_schemes::trials::{difference, trials};
use rutile_schemes::{ML_DSA_44, ML_DSA_65, ML_DSA_87, Message, Params, mldsa};
use rutile_targets::{Job, Op, Output};

use crate::SEED;
use crate::plan::Plan;

const SETS: [&Params; 3] = [ML_DSA_44, ML_DSA_65, ML_DSA_87];

/// The lengths of a context and its message. Together they end on both sides of a SHAKE256 block, a wide
/// word and the firmware's buffer, once `tr` precedes them. A target with one run takes only the first.
const LENGTHS: [(usize, usize); 12] = [
    (9, 61),
    (0, 0),
    (1, 0),
    (0, 69),
    (70, 1),
    (0, 30),
    (0, 31),
    (255, 769),
    (0, 1500),
    (0, 9000),
    (255, 0),
    (255, 9000),
];

/// The answer of `fips204`. It cannot count attempts, so a signature has those of `ours`.
fn theirs(job: &Job, ours: &Output) -> Output {
    let inputs = job.inputs();
    let (context, text) = match job.message() {
        Some(Message::Formatted(bytes)) => bytes[2..].split_at(bytes[1].into()),
        _ => Default::default(),
    };
    macro_rules! input {
        ($name:literal) => {
            inputs[$name].try_into().unwrap()
        };
    }
    macro_rules! answer {
        ($set:ident) => {
            match job.op() {
                Op::Keygen => {
                    let (public, private) = fips204::$set::KG::keygen_from_seed(input!("seed"));
                    job.output([&public.into_bytes()[..], &private.into_bytes()], None)
                }
                Op::Sign => {
                    let key = fips204::$set::PrivateKey::try_from_bytes(input!("private_key"));
                    let signature = key
                        .unwrap()
                        .try_sign_with_seed(input!("rnd"), text, context);
                    job.output([signature.unwrap()], ours.attempts())
                }
                _ => {
                    let key = fips204::$set::PublicKey::try_from_bytes(input!("public_key"));
                    Output::Verdict(key.unwrap().verify(text, input!("signature"), context))
                }
            }
        };
    }
    match job.params().name() {
        "ML-DSA-44" => answer!(ml_dsa_44),
        "ML-DSA-65" => answer!(ml_dsa_65),
        "ML-DSA-87" => answer!(ml_dsa_87),
        other => panic!("fips204 has no {other}"),
    }
}

#[track_caller]
fn assert_agreed(job: &Job, ours: &Output, index: u64) {
    let fault = difference(ours, &theirs(job, ours));
    assert_eq!(fault, None, "{} {}, run {index}", job.params(), job.op());
}

/// Each target must give these very answers in its runs for the budgets, so it need not run them again.
pub fn the_random_runs_answers_are_those_of_fips204(runs: u64) {
    for params in SETS {
        for index in 0..runs {
            for trial in trials(params.into(), SEED, index, true).unwrap() {
                assert_agreed(&trial.job, &trial.expected, index);
            }
        }
    }
}

/// The random runs all have one length of message, and no context.
pub fn contexts_and_messages_agree_with_fips204(plan: &Plan) {
    let operations = plan.operations();
    let is_offered =
        |params: &&'static Params| operations.iter().any(|it| it.0 == (*params).into());
    for params in SETS.into_iter().filter(is_offered) {
        for (index, lengths) in (0..plan.runs()).zip(LENGTHS) {
            for job in framed_jobs(params, lengths) {
                if operations.contains(&(job.params(), job.op())) {
                    assert_agreed(&job, &plan.target.run(&job).unwrap().output, index);
                }
            }
        }
    }
}

/// Signing and verification. The first attempt succeeds, since later ones do not read the message.
fn framed_jobs(params: &'static Params, (context, text): (usize, usize)) -> [Job; 2] {
    let (context, text) = (&h(&[b"context"], context), h(&[b"text"], text));
    let framing = Framing {
        context,
        prehash: None,
    };
    let message = Message::new(params, framing, &text).unwrap();
    let pair = mldsa::keygen(params, &[text.len() as u8; 32]);
    let sign = |rnd| {
        (
            rnd,
            mldsa::sign(params, &pair.private_key, &message, &rnd).unwrap(),
        )
    };
    let mut signings = (0..).map(|byte| sign([byte; 32]));
    let (rnd, signed) = signings.find(|it| it.1.attempts == 1).unwrap();
    [
        Job::sign(params, &pair.private_key, &message, &rnd),
        Job::verify(params, &pair.public_key, &message, &signed.signature),
    ]
}
