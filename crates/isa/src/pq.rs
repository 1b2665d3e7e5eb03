//! The operations of OTBN-PQ, and its special registers.

use crate::Options;

/// An operation of OTBN-PQ. Its table describes each one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum PqOp {
    Add,
    Sub,
    Mul,
    Ctbf,
    Gsbf,
    AddInd,
    SubInd,
    MulInd,
    AddiInd,
    SubiInd,
    ScaleInd,
    CtbfInd,
    GsbfInd,
    Pqsrr,
    Pqsrw,
    Srr,
    Srw,
    Pqsru,
    Br,
    Xor,
    Xorr,
    Iota,
    Parity,
    Chi,
}

/// Two updates of one register cannot go together.
pub(crate) fn conflict(options: Options) -> Option<&'static str> {
    let several = |flags: &[Options]| flags.iter().filter(|&&it| options.contains(it)).count() > 1;
    if several(&[Options::SET_IDX, Options::INC_IDX]) {
        return Some("set_idx and inc_idx both write the indices");
    }
    several(&[
        Options::UPDATE_ZETA,
        Options::NEGATE_ZETA,
        Options::ZETA_FROM_PSI,
    ])
    .then_some("only one of twiddle, negate and load_psi can write zeta")
}

/// A special register of OTBN-PQ. All are zero when a program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PqRegister {
    /// The modulus, below 2^31.
    Q,
    /// −1/q modulo 2^32.
    QDash,
    /// The twiddle factor of the butterflies.
    Zeta,
    /// Eight ratios between one twiddle factor and the next.
    Omega,
    /// Eight first twiddle factors.
    Psi,
    /// The current entry of [`Omega`](Self::Omega).
    OmegaIndex,
    /// The current entry of [`Psi`](Self::Psi).
    PsiIndex,
    /// The factor of `pq.scale.ind`.
    Scale,
    /// Four of Keccak's round constants.
    RoundConstants,
    /// The current round constant.
    RoundIndex,
    /// The distance between a butterfly's operands.
    M,
    /// The number of groups in a layer.
    J2,
    /// The group whose start `set_idx` computes.
    J,
    /// The first operand of an indirect instruction: bits 7:3 are its register and 2:0 its word.
    Index0,
    /// The second operand.
    Index1,
    /// 0 for a forward transform, 1 for an inverse one.
    Mode,
    /// The column of the lane that `pq.xorr` rotates.
    X,
    /// Its row.
    Y,
}

/// Names and numbers for `pq.pqsrr` and `pq.pqsrw`, in the order of [`PqRegister::ALL`].
#[rustfmt::skip]
pub(crate) const WIDE_NUMBERS: &[(&str, i32)] = &[
    ("q", 0), ("q_dash", 1), ("zeta", 2), ("omega", 3), ("psi", 4), ("omega_idx", 5), ("psi_idx", 6),
    ("const", 7), ("rc", 8), ("rc_idx", 9),
];

/// Names and numbers for `pq.srr` and `pq.srw`, which reach one word at a time.
#[rustfmt::skip]
pub(crate) const NARROW_NUMBERS: &[(&str, i32)] = &[
    ("m", 0), ("j2", 1), ("j", 2), ("idx0", 3), ("idx1", 4), ("mode", 5), ("x", 6), ("y", 7),
    ("q", 0x10), ("q_dash", 0x20), ("zeta", 0x30),
    ("omega0", 0x40), ("omega1", 0x41), ("omega2", 0x42), ("omega3", 0x43),
    ("omega4", 0x44), ("omega5", 0x45), ("omega6", 0x46), ("omega7", 0x47),
    ("psi0", 0x50), ("psi1", 0x51), ("psi2", 0x52), ("psi3", 0x53),
    ("psi4", 0x54), ("psi5", 0x55), ("psi6", 0x56), ("psi7", 0x57),
    ("omega_idx", 0x60), ("psi_idx", 0x70), ("const", 0x80),
    ("rc0", 0xa0), ("rc1", 0xa1), ("rc2", 0xa2), ("rc3", 0xa3),
    ("rc4", 0xa4), ("rc5", 0xa5), ("rc6", 0xa6), ("rc7", 0xa7),
    ("rc_idx", 0xb0),
];

impl PqRegister {
    /// Every register: those with a wide number in its order, then the address unit's.
    #[rustfmt::skip]
    pub const ALL: [Self; 18] = [
        Self::Q, Self::QDash, Self::Zeta, Self::Omega, Self::Psi, Self::OmegaIndex, Self::PsiIndex,
        Self::Scale, Self::RoundConstants, Self::RoundIndex,
        Self::M, Self::J2, Self::J, Self::Index0, Self::Index1, Self::Mode, Self::X, Self::Y,
    ];

    /// Its name in assembly.
    pub fn name(self) -> &'static str {
        let mut names = WIDE_NUMBERS.iter().chain(NARROW_NUMBERS);
        names.nth(self as usize).map_or("", |entry| entry.0)
    }

    /// Its size.
    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Self::Omega | Self::Psi | Self::RoundConstants => 256,
            Self::Q | Self::QDash | Self::Zeta | Self::Scale => 32,
            Self::M | Self::J2 | Self::J | Self::Index0 | Self::Index1 => 8,
            Self::OmegaIndex | Self::PsiIndex | Self::X | Self::Y => 3,
            Self::RoundIndex => 2,
            Self::Mode => 1,
        }
    }

    /// The register that a decoded `pq.pqsrr` or `pq.pqsrw` names.
    #[inline]
    pub const fn wide(number: i32) -> Self {
        Self::ALL[number as usize]
    }

    /// The register that a decoded `pq.srr` or `pq.srw` names, and which word of it.
    #[inline]
    pub const fn narrow(number: i32) -> (Self, u8) {
        let word = (number & 7) as u8;
        match number >> 4 {
            0 => (Self::ALL[Self::M as usize + word as usize], 0),
            group @ 1..=8 => (Self::wide(group - 1), word),
            group => (Self::wide(group - 2), word),
        }
    }
}
