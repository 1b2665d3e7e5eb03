//! The work that a target takes, and what it gives back.

use std::fmt;

use rutile_schemes::dsa::{self, KeyPair, Seed, Signed};
use rutile_schemes::{Message, ParamSet, Params};
use zeroize::Zeroizing;

/// An operation of a scheme.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    /// Key generation.
    Keygen,
    /// Signing.
    Sign,
    /// Verification.
    Verify,
}

impl Op {
    /// Every operation, in the order in which tables list them.
    pub const ALL: [Op; 3] = [Op::Keygen, Op::Sign, Op::Verify];

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Op::Keygen => "keygen",
            Op::Sign => "sign",
            Op::Verify => "verify",
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One operation with its inputs, in the standard's byte encodings.
#[derive(Clone)]
#[allow(missing_docs, reason = "the fields are the standard's")]
pub enum Job {
    /// FIPS 204, algorithm 6.
    Keygen {
        params: &'static Params,
        seed: Zeroizing<Seed>,
    },
    /// FIPS 204, algorithm 7.
    Sign {
        params: &'static Params,
        private_key: Zeroizing<Vec<u8>>,
        message: Message,
        rnd: Zeroizing<Seed>,
    },
    /// FIPS 204, algorithm 8.
    Verify {
        params: &'static Params,
        public_key: Vec<u8>,
        message: Message,
        signature: Vec<u8>,
    },
}

impl Job {
    /// Key generation from a seed.
    pub fn keygen(params: &'static Params, seed: &Seed) -> Job {
        Job::Keygen {
            params,
            seed: Zeroizing::new(*seed),
        }
    }

    /// Signing. [`dsa::DETERMINISTIC`] is the `rnd` of the deterministic variant.
    pub fn sign(params: &'static Params, private_key: &[u8], message: &Message, rnd: &Seed) -> Job {
        Job::Sign {
            params,
            private_key: private_key.to_vec().into(),
            message: message.clone(),
            rnd: Zeroizing::new(*rnd),
        }
    }

    /// Verification.
    pub fn verify(
        params: &'static Params,
        public_key: &[u8],
        message: &Message,
        signature: &[u8],
    ) -> Job {
        Job::Verify {
            params,
            public_key: public_key.to_vec(),
            message: message.clone(),
            signature: signature.to_vec(),
        }
    }

    /// Its parameter set.
    pub fn params(&self) -> ParamSet {
        match *self {
            Job::Keygen { params, .. } | Job::Sign { params, .. } | Job::Verify { params, .. } => {
                params.into()
            }
        }
    }

    /// Its operation.
    pub fn op(&self) -> Op {
        match self {
            Job::Keygen { .. } => Op::Keygen,
            Job::Sign { .. } => Op::Sign,
            Job::Verify { .. } => Op::Verify,
        }
    }

    /// The reference model's answer.
    pub fn reference(&self) -> Result<Output, rutile_schemes::Error> {
        Ok(match self {
            Job::Keygen { params, seed } => Output::KeyPair(dsa::keygen(params, seed)),
            Job::Sign {
                params,
                private_key,
                message,
                rnd,
            } => Output::Signed(dsa::sign(params, private_key, message, rnd)?),
            Job::Verify {
                params,
                public_key,
                message,
                signature,
            } => Output::Verdict(dsa::verify(params, public_key, message, signature)?),
        })
    }

    /// Settles a job by its lengths alone, where they are wrong: such a key is an error, and such a
    /// signature is invalid. Neither would fit a target's buffers.
    pub(crate) fn settle_by_length(&self) -> Result<Option<Output>, rutile_schemes::Error> {
        match self {
            Job::Keygen { .. } => {}
            Job::Sign {
                params,
                private_key,
                ..
            } => params.check_private_key_length(private_key)?,
            Job::Verify {
                params,
                public_key,
                signature,
                ..
            } => {
                params.check_public_key_length(public_key)?;
                if signature.len() != params.signature_bytes() {
                    return Ok(Some(Output::Verdict(false)));
                }
            }
        }
        Ok(None)
    }
}

/// The answer to a job.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Output {
    /// Of key generation.
    KeyPair(KeyPair),
    /// Of signing.
    Signed(Signed),
    /// Of verification: whether the signature is valid.
    Verdict(bool),
}

/// What a job cost, by its target's [`Method`](crate::Method).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cost {
    /// Cycles of the target, without the host's.
    pub cycles: u64,
    /// Instructions executed, where the target counts them.
    pub instructions: Option<u64>,
    /// Data memory that was really touched.
    pub ram_bytes: u64,
    /// Inputs and outputs that the host moved, without the program.
    pub host_bytes: u64,
    /// Whether the message was too long for the target, so that the host computed mu.
    pub host_hashed: bool,
}

/// A finished job.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Done {
    /// Its answer.
    pub output: Output,
    /// Its cost.
    pub cost: Cost,
}
