//! The `.hjson` tests of an image. Their answers come from the reference model.

use rutile_schemes::hash::{shake256, squeeze};
use rutile_schemes::message::{Framing, tr_of_public_key};
use rutile_schemes::{Message, mldsa};
use rutile_sim::{Config, Image, Randomness, Simulator};
use rutile_targets::otbn::interface::{Inputs, status, symbol};
use rutile_targets::{Error, Job, Op};

use super::{App, File, padded};
use crate::case::{Case, Format, digits};

/// OpenTitan's simulator takes about a minute for each million cycles.
const MAX_ATTEMPTS: u32 = 2;
const MAX_CYCLES: u64 = 20_000_000;

struct Test {
    name: &'static str,
    about: &'static str,
    job: Job,
    outputs: Vec<(&'static str, Vec<u8>)>,
}

pub fn files(app: &App) -> Result<Vec<File>, Error> {
    tests(app)?.iter().map(|test| file(app, test)).collect()
}

fn tests(app: &App) -> Result<Vec<Test>, Error> {
    let params = app.params;
    let word = |name, value: u32| (name, value.to_le_bytes().to_vec());
    let test = |name, about, job, status, mut outputs: Vec<_>| {
        outputs.insert(0, word("status", status));
        Test {
            name,
            about,
            job,
            outputs,
        }
    };
    let mut stream = shake256(&[b"exported tests"]);
    let seed = squeeze(&mut stream);
    let keys = mldsa::keygen(params, &seed);
    let framing = || Framing {
        context: b"test",
        prehash: None,
    };

    // The first message whose signature takes so many attempts.
    let signed = |attempts, rnd: &mldsa::Seed| {
        for number in 0.. {
            let message = Message::new(params, framing(), format!("Message {number}").as_bytes())?;
            let signed = mldsa::sign(params, &keys.private_key, &message, rnd)?;
            if signed.attempts == attempts {
                return Ok((message, signed.signature));
            }
        }
        Err(Error::AttemptsExhausted)
    };
    let as_mu =
        |message: &Message| Message::Mu(message.mu(&tr_of_public_key(params, &keys.public_key)));
    let (message, signature) = signed(1, &mldsa::DETERMINISTIC)?;

    Ok(match app.op {
        Op::Keygen => {
            let outputs = vec![
                ("public_key", keys.public_key.clone()),
                ("private_key", keys.private_key.to_vec()),
            ];
            vec![test(
                "seeded",
                "A key pair from a seed.",
                Job::keygen(params, &seed),
                status::DONE,
                outputs,
            )]
        }
        Op::Sign => {
            let sign = |name, about, message: &Message, rnd, signature, attempts| {
                let outputs = vec![word("attempts", attempts), ("signature", signature)];
                test(
                    name,
                    about,
                    Job::sign(params, &keys.private_key, message, rnd),
                    status::DONE,
                    outputs,
                )
            };
            let rnd = squeeze(&mut stream);
            let (retried, hedged) = signed(MAX_ATTEMPTS, &rnd)?;
            vec![
                sign(
                    "deterministic",
                    "A message with a context, signed at the first attempt.",
                    &message,
                    &mldsa::DETERMINISTIC,
                    signature,
                    1,
                ),
                sign(
                    "hedged",
                    "External mu, signed after a rejection.",
                    &as_mu(&retried),
                    &rnd,
                    hedged,
                    MAX_ATTEMPTS,
                ),
            ]
        }
        _ => {
            let verify = |message: &Message, signature: &[u8]| {
                Job::verify(params, &keys.public_key, message, signature)
            };
            let challenge = vec![("challenge", signature[..params.challenge_bytes].to_vec())];
            let other = as_mu(&Message::new(params, framing(), b"Another message")?);
            let mut bad_hints = signature.clone();
            bad_hints[params.signature_bytes() - 1] = params.omega as u8 + 1;
            vec![
                test(
                    "valid",
                    "A valid signature.",
                    verify(&message, &signature),
                    status::DONE,
                    challenge,
                ),
                test(
                    "wrong_message",
                    "The mu of another message.",
                    verify(&other, &signature),
                    status::INVALID,
                    vec![],
                ),
                test(
                    "bad_hints",
                    "More hints than the standard allows.",
                    verify(&message, &bad_hints),
                    status::INVALID,
                    vec![],
                ),
            ]
        }
    })
}

fn file(app: &App, test: &Test) -> Result<File, Error> {
    let entry = |name: &str, bytes: &[u8]| format!("      \"{name}\": \"0x{}\",\n", digits(bytes));
    let mut inputs = String::new();
    for transfer in Inputs::new(&app.program, &test.job)?.transfers {
        inputs += &match symbol(&app.program, transfer.symbol)?.address == transfer.address {
            true => entry(transfer.symbol, &transfer.bytes),
            false => entry(&padded(transfer.symbol), &transfer.bytes),
        };
    }
    let outputs: String = test
        .outputs
        .iter()
        .map(|(name, bytes)| entry(name, bytes))
        .collect();
    let side =
        |name, entries| format!("  \"{name}\": {{\n    \"dmem\": {{\n{entries}    }},\n  }},\n");
    let body = format!(
        "{{\n{}{}}}\n",
        side("input", inputs),
        side("output", outputs)
    );

    let name = format!("{}_{}_test.hjson", app.name, test.name);
    let ended =
        run(app, &body).map_err(|why| Error::Fault(format!("the firmware fails {name}: {why}")))?;
    let head = format!(
        "// {}\n//\n// {} Values start with their last byte.\n// OTBN executes {} instructions in {} cycles.\n",
        app.title().join("\n// "),
        test.about,
        ended.instructions(),
        ended.cycles(),
    );
    Ok(File::new(name, head + &body))
}

fn run(app: &App, test: &str) -> Result<Simulator, Box<dyn std::error::Error>> {
    let image = Image::new(app.machine, app.program.clone())?;
    let case = Case::read(test.as_bytes(), Format::Hjson, &image)?;
    let config = Config {
        randomness: Randomness::Upstream,
        ..Config::default()
    };
    let mut simulator = Simulator::new(image, config);
    case.prepare(&mut simulator);
    let stop = simulator.run(MAX_CYCLES);
    match case.check(&simulator, &stop).failures.into_iter().next() {
        Some(failure) => Err(failure.into()),
        None => Ok(simulator),
    }
}
