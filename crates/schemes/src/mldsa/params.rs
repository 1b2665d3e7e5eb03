//! The parameter sets, as data. Names follow FIPS 204, table 1.

use std::fmt;

use rutile_text::find_by_name;

use super::packing::bit_length;
use super::ring::{N, Q};
use super::rounding::{D, T1_BITS};
use crate::Error;

/// Which text defines a signature scheme. The two do not interoperate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Revision {
    /// ML-DSA.
    Fips204,
    /// CRYSTALS-Dilithium 3.1: shorter hashes, no contexts, deterministic signing.
    Round3,
}

/// The parameters of ML-DSA or Dilithium at one security level.
#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Params {
    /// The defining text.
    pub revision: Revision,
    /// The name in that text.
    pub name: &'static str,
    /// Rows of the matrix.
    pub k: usize,
    /// Columns of the matrix.
    pub l: usize,
    /// Bound on the coefficients of s1 and s2.
    pub eta: u32,
    /// Nonzero coefficients of the challenge.
    pub tau: usize,
    /// Bound on the coefficients of the mask.
    pub gamma1: u32,
    /// Half the rounding step of Decompose.
    pub gamma2: u32,
    /// Most hints in a signature.
    pub omega: usize,
    /// Length of the challenge hash c̃.
    pub challenge_bytes: usize,
    /// Length of the public key's hash.
    pub tr_bytes: usize,
    expected_attempts_percent: u32,
}

/// ML-DSA at security category 2.
pub const ML_DSA_44: &Params = &Params {
    revision: Revision::Fips204,
    name: "ML-DSA-44",
    k: 4,
    l: 4,
    eta: 2,
    tau: 39,
    gamma1: 1 << 17,
    gamma2: (Q - 1) / 88,
    omega: 80,
    challenge_bytes: 32,
    tr_bytes: 64,
    expected_attempts_percent: 436,
};

/// ML-DSA at security category 3.
pub const ML_DSA_65: &Params = &Params {
    revision: Revision::Fips204,
    name: "ML-DSA-65",
    k: 6,
    l: 5,
    eta: 4,
    tau: 49,
    gamma1: 1 << 19,
    gamma2: (Q - 1) / 32,
    omega: 55,
    challenge_bytes: 48,
    tr_bytes: 64,
    expected_attempts_percent: 514,
};

/// ML-DSA at security category 5.
pub const ML_DSA_87: &Params = &Params {
    revision: Revision::Fips204,
    name: "ML-DSA-87",
    k: 8,
    l: 7,
    eta: 2,
    tau: 60,
    gamma1: 1 << 19,
    gamma2: (Q - 1) / 32,
    omega: 75,
    challenge_bytes: 64,
    tr_bytes: 64,
    expected_attempts_percent: 391,
};

/// The round-3.1 predecessor of ML-DSA-44.
pub const DILITHIUM2: &Params = &ML_DSA_44.round3("Dilithium2");
/// The round-3.1 predecessor of ML-DSA-65.
pub const DILITHIUM3: &Params = &ML_DSA_65.round3("Dilithium3");
/// The round-3.1 predecessor of ML-DSA-87.
pub const DILITHIUM5: &Params = &ML_DSA_87.round3("Dilithium5");

impl Params {
    /// The sets of FIPS 204.
    pub const ML_DSA: [&Params; 3] = [ML_DSA_44, ML_DSA_65, ML_DSA_87];
    /// Every signature parameter set.
    pub const ALL: [&Params; 6] = [
        ML_DSA_44, ML_DSA_65, ML_DSA_87, DILITHIUM2, DILITHIUM3, DILITHIUM5,
    ];

    const fn round3(&self, name: &'static str) -> Params {
        Params {
            revision: Revision::Round3,
            name,
            challenge_bytes: 32,
            tr_bytes: 32,
            ..*self
        }
    }

    /// Looks a set up by name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Params, Error> {
        Ok(find_by_name("parameter set", Params::ALL, name)?)
    }

    /// The matrix's shape as two digits, 44, 65 or 87, by which firmware selects a set.
    pub const fn shape(&self) -> usize {
        10 * self.k + self.l
    }

    /// The largest coefficient that c·s1 or c·s2 can have.
    pub const fn beta(&self) -> u32 {
        self.tau as u32 * self.eta
    }

    /// The mean number of signing attempts, from NIST's July 2026 list of corrections to table 1.
    pub const fn expected_attempts(&self) -> f64 {
        self.expected_attempts_percent as f64 / 100.0
    }

    /// Bits of a packed coefficient of s1 or s2.
    pub const fn eta_bits(&self) -> usize {
        bit_length(2 * self.eta)
    }

    /// Bits of a packed coefficient of y or z.
    pub const fn z_bits(&self) -> usize {
        bit_length(2 * self.gamma1 - 1)
    }

    /// Bits of a packed coefficient of w1.
    pub const fn w1_bits(&self) -> usize {
        bit_length((Q - 1) / (2 * self.gamma2) - 1)
    }

    /// Length of an encoded public key.
    pub const fn public_key_bytes(&self) -> usize {
        32 + self.k * T1_BITS * N / 8
    }

    /// Length of an encoded private key.
    pub const fn private_key_bytes(&self) -> usize {
        64 + self.tr_bytes + ((self.k + self.l) * self.eta_bits() + self.k * D) * N / 8
    }

    /// Length of an encoded signature.
    pub const fn signature_bytes(&self) -> usize {
        self.challenge_bytes + self.l * self.z_bits() * N / 8 + self.omega + self.k
    }
}

impl fmt::Display for Params {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name)
    }
}
