//! The work that a target takes, and what it gives back.

use std::fmt;

use rutile_schemes::dsa::{self, KeyPair, Seed, Signed};
use rutile_schemes::{Message, ParamSet, Params, saber};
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
    /// Encapsulation.
    Encaps,
    /// Decapsulation.
    Decaps,
}

impl Op {
    /// Every operation, in the order in which tables list them.
    pub const ALL: [Op; 5] = [Op::Keygen, Op::Sign, Op::Verify, Op::Encaps, Op::Decaps];
    /// Those of a signature scheme.
    pub const SIGNATURE: [Op; 3] = [Op::Keygen, Op::Sign, Op::Verify];
    /// Those of a key encapsulation mechanism.
    pub const KEM: [Op; 3] = [Op::Keygen, Op::Encaps, Op::Decaps];

    /// Its name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Op::Keygen => "keygen",
            Op::Sign => "sign",
            Op::Verify => "verify",
            Op::Encaps => "encaps",
            Op::Decaps => "decaps",
        }
    }
}

impl std::str::FromStr for Op {
    type Err = rutile_text::UnknownName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        rutile_text::find_by_name("operation", Op::ALL, name)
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
    /// An operation of Saber.
    Kem(&'static saber::Params, KemJob),
}

/// One operation of a key encapsulation mechanism, with its inputs.
#[derive(Clone)]
#[allow(
    missing_docs,
    reason = "they are the arguments of the functions in `saber`"
)]
pub enum KemJob {
    Keygen(saber::KeySeeds),
    Encaps {
        public_key: Vec<u8>,
        seed: Zeroizing<Seed>,
    },
    Decaps {
        private_key: Zeroizing<Vec<u8>>,
        ciphertext: Vec<u8>,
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
            Job::Kem(params, _) => params.into(),
        }
    }

    /// Its operation.
    pub fn op(&self) -> Op {
        match self {
            Job::Keygen { .. } | Job::Kem(_, KemJob::Keygen(_)) => Op::Keygen,
            Job::Sign { .. } => Op::Sign,
            Job::Verify { .. } => Op::Verify,
            Job::Kem(_, KemJob::Encaps { .. }) => Op::Encaps,
            Job::Kem(_, KemJob::Decaps { .. }) => Op::Decaps,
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
            Job::Kem(params, KemJob::Keygen(seeds)) => {
                Output::KeyPair(saber::keygen(params, seeds))
            }
            Job::Kem(params, KemJob::Encaps { public_key, seed }) => {
                Output::Encapsulated(saber::encaps(params, public_key, seed)?)
            }
            Job::Kem(
                params,
                KemJob::Decaps {
                    private_key,
                    ciphertext,
                },
            ) => Output::SharedSecret(saber::decaps(params, private_key, ciphertext)?),
        })
    }

    /// Settles a job by its lengths alone, where they are wrong: such a key is an error, and such a
    /// signature is invalid. Neither would fit a target's buffers.
    pub(crate) fn settle_by_length(&self) -> Result<Option<Output>, rutile_schemes::Error> {
        match self {
            Job::Keygen { .. } | Job::Kem(_, KemJob::Keygen(_)) => {}
            Job::Kem(params, KemJob::Encaps { public_key, .. }) => {
                params.check_public_key_length(public_key)?
            }
            Job::Kem(
                params,
                KemJob::Decaps {
                    private_key,
                    ciphertext,
                },
            ) => params.check_decaps_lengths(private_key, ciphertext)?,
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
    /// Of encapsulation.
    Encapsulated(saber::Encapsulated),
    /// Of decapsulation.
    SharedSecret(saber::SharedSecret),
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
    /// The cycles of those transfers, where the target measures them apart from its own.
    pub transfer_cycles: Option<u64>,
    /// Whether the message was too long for the target, so that the host computed mu.
    pub host_hashed: bool,
}

/// One function's share of a job.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FunctionCost {
    /// Its name.
    pub name: String,
    /// The kind of work that it does, such as `sampling`.
    pub group: String,
    /// How often it was called.
    pub calls: u64,
    /// Its own instructions; 0 if the target does not count them.
    pub instructions: u64,
    /// Its own cycles. Those of all functions add up to the job's.
    pub self_cycles: u64,
    /// Its cycles with those of its callees.
    pub total_cycles: u64,
}

/// A finished job.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Done {
    /// Its answer.
    pub output: Output,
    /// Its cost.
    pub cost: Cost,
    /// Where its cycles went, if the settings ask for that and the target can tell.
    pub profile: Vec<FunctionCost>,
}

impl Done {
    /// A result without a profile.
    pub fn new(output: Output, cost: Cost) -> Self {
        Done {
            output,
            cost,
            profile: Vec::new(),
        }
    }
}
