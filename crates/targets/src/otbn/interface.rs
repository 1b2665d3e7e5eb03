//! The firmware's interface: what the host writes to DMEM for a job, and what it reads back.
//!
//! Nothing here knows what runs the firmware, so any model of OTBN can stand behind a [`Window`].

use rutile_isa::{Program, Symbol};
use rutile_schemes::Message;
use rutile_schemes::dsa::{KeyPair, Signed};
use rutile_schemes::message::{tr_of_private_key, tr_of_public_key};
use zeroize::Zeroizing;

use crate::{Error, Job, Output};

/// The values of the `status` word.
pub mod status {
    /// The operation is done, or the signature is valid.
    pub const DONE: u32 = 0x600d;
    /// The signature is invalid.
    pub const INVALID: u32 = 0xbad1;
    /// No signing attempt was accepted within the cap.
    pub const ATTEMPTS_EXHAUSTED: u32 = 0xbad2;
    /// The hash engine reported an error or did not answer.
    pub const HASH_ERROR: u32 = 0xbad3;
    /// `message_bytes` is more than the buffer holds.
    pub const MESSAGE_TOO_LONG: u32 = 0xbad4;
}

/// The `message_bytes` which says that `mu` is given in place of a message.
pub const EXTERNAL_MU: u32 = u32::MAX;

/// The unit of OTBN's wide loads, all of which must have been written.
const LINE_BYTES: usize = 32;

/// The part of DMEM that the host can reach. An error says what is wrong with the access.
pub trait Window {
    /// Reads from an address that is a multiple of 4.
    fn read(&mut self, address: u32, bytes: usize) -> Result<Vec<u8>, String>;
    /// Writes whole words.
    fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), String>;
}

/// One write by the host.
pub struct Transfer {
    /// The buffer that it fills.
    pub symbol: &'static str,
    /// Where it starts, which is before the buffer if that starts within a line.
    pub address: u32,
    /// The bytes, with their padding.
    pub bytes: Zeroizing<Vec<u8>>,
}

impl Transfer {
    /// A byte string, padded outwards with zeros to whole lines.
    fn string(program: &Program, symbol: &'static str, data: &[u8]) -> Result<Self, Error> {
        let address = buffer(program, symbol, data.len())?.address;
        let before = address as usize % LINE_BYTES;
        let mut bytes = Zeroizing::new(vec![0; (before + data.len()).next_multiple_of(LINE_BYTES)]);
        bytes[before..][..data.len()].copy_from_slice(data);
        Ok(Transfer {
            symbol,
            address: address - before as u32,
            bytes,
        })
    }

    fn word(program: &Program, symbol: &'static str, value: u32) -> Result<Self, Error> {
        let address = buffer(program, symbol, 4)?.address;
        Ok(Transfer {
            symbol,
            address,
            bytes: value.to_le_bytes().to_vec().into(),
        })
    }

    /// Carries it out.
    pub fn apply(&self, window: &mut impl Window) -> Result<(), Error> {
        let refused =
            |why| Error::Firmware(format!("the host cannot write `{}`: {why}", self.symbol));
        window.write(self.address, &self.bytes).map_err(refused)
    }
}

/// All that the host writes before it starts a job.
pub struct Inputs {
    /// The writes, in order.
    pub transfers: Vec<Transfer>,
    /// Whether the message did not fit, so that mu stands in for it.
    pub host_hashed: bool,
}

impl Inputs {
    /// Lays a job out for the image of its operation.
    pub fn new(program: &Program, job: &Job) -> Result<Self, Error> {
        let string = |symbol, data: &[u8]| Transfer::string(program, symbol, data);
        match job {
            Job::Keygen { seed, .. } => Ok(Inputs {
                transfers: vec![string("seed", &**seed)?],
                host_hashed: false,
            }),
            Job::Sign {
                params,
                private_key,
                message,
                rnd,
            } => {
                params.check_private_key_length(private_key)?;
                let transfers = vec![string("private_key", private_key)?, string("rnd", &**rnd)?];
                Inputs::with_message(program, transfers, message, || {
                    tr_of_private_key(params, private_key).to_vec()
                })
            }
            Job::Verify {
                params,
                public_key,
                message,
                signature,
            } => {
                let transfers = vec![
                    string("public_key", public_key)?,
                    string("signature", signature)?,
                ];
                Inputs::with_message(program, transfers, message, || {
                    tr_of_public_key(params, public_key)
                })
            }
            Job::Kem(params, _) => Err(Error::Firmware(format!(
                "there is no firmware for {params}"
            ))),
        }
    }

    fn with_message(
        program: &Program,
        mut transfers: Vec<Transfer>,
        message: &Message,
        tr: impl Fn() -> Vec<u8>,
    ) -> Result<Self, Error> {
        let capacity = message_capacity(program)?;
        let (transfer, length) = match message {
            Message::Formatted(text) if text.len() <= capacity => (
                Transfer::string(program, "message", text)?,
                text.len() as u32,
            ),
            _ => (
                Transfer::string(program, "mu", &message.mu(&tr()))?,
                EXTERNAL_MU,
            ),
        };
        // The word goes last, since a string's padding may cover it.
        transfers.extend([transfer, Transfer::word(program, "message_bytes", length)?]);
        let host_hashed = length == EXTERNAL_MU && matches!(message, Message::Formatted(_));
        Ok(Inputs {
            transfers,
            host_hashed,
        })
    }
}

/// The longest M′ that a signing or verifying image hashes itself.
pub fn message_capacity(program: &Program) -> Result<usize, Error> {
    Ok(symbol(program, "message")?.size as usize)
}

/// Reads a finished job's answer, and wipes the new private key if there is one.
pub fn collect(program: &Program, job: &Job, window: &mut impl Window) -> Result<Output, Error> {
    let mut results = Results { program, window };
    match (results.word("status")?, job) {
        (status::DONE, Job::Keygen { params, .. }) => {
            let pair = KeyPair {
                public_key: results.bytes("public_key", params.public_key_bytes())?,
                private_key: results
                    .bytes("private_key", params.private_key_bytes())?
                    .into(),
            };
            let zeros = vec![0; params.private_key_bytes()];
            Transfer::string(program, "private_key", &zeros)?.apply(window)?;
            Ok(Output::KeyPair(pair))
        }
        (status::DONE, Job::Sign { params, .. }) => Ok(Output::Signed(Signed {
            signature: results.bytes("signature", params.signature_bytes())?,
            attempts: results.word("attempts")?,
        })),
        // A second comparison, on another core, so that one glitch cannot forge a verdict.
        (
            status::DONE,
            Job::Verify {
                params, signature, ..
            },
        ) => {
            if signature.starts_with(&results.bytes("challenge", params.challenge_bytes)?) {
                return Ok(Output::Verdict(true));
            }
            let fault = "the firmware accepted a signature whose challenge it did not reproduce";
            Err(Error::Fault(fault.to_owned()))
        }
        (status::INVALID, Job::Verify { .. }) => Ok(Output::Verdict(false)),
        (status::ATTEMPTS_EXHAUSTED, Job::Sign { .. }) => Err(Error::AttemptsExhausted),
        (status::HASH_ERROR, _) => Err(Error::HashEngine),
        (status::MESSAGE_TOO_LONG, _) => Err(Error::Fault(
            "the firmware refused the message as too long".to_owned(),
        )),
        (other, _) => Err(Error::Fault(format!(
            "the firmware ended with the unexpected status {other:#x}"
        ))),
    }
}

struct Results<'a, W> {
    program: &'a Program,
    window: &'a mut W,
}

impl<W: Window> Results<'_, W> {
    fn bytes(&mut self, name: &str, length: usize) -> Result<Vec<u8>, Error> {
        let address = buffer(self.program, name, length)?.address;
        let refused = |why| Error::Fault(format!("the host cannot read `{name}`: {why}"));
        self.window.read(address, length).map_err(refused)
    }

    fn word(&mut self, name: &str) -> Result<u32, Error> {
        let bytes = self.bytes(name, 4)?;
        Ok(u32::from_le_bytes(std::array::from_fn(|i| bytes[i])))
    }
}

/// A symbol that the firmware must have.
pub fn symbol<'a>(program: &'a Program, name: &str) -> Result<&'a Symbol, Error> {
    let missing = || Error::Firmware(format!("the firmware has no symbol `{name}`"));
    program.symbol(name).ok_or_else(missing)
}

/// A buffer that the firmware must have, with room for `bytes`.
pub fn buffer<'a>(program: &'a Program, name: &str, bytes: usize) -> Result<&'a Symbol, Error> {
    match symbol(program, name)? {
        Symbol { size, .. } if (*size as usize) < bytes => Err(Error::Firmware(format!(
            "the firmware's `{name}` has {size} bytes, but needs {bytes}"
        ))),
        symbol => Ok(symbol),
    }
}
