//! The vector operations of the research designs. Their tables describe each one.

/// An operation of OTBN*, on signed lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum StarOp {
    Add,
    Sub,
    AddMod,
    SubMod,
    Mul,
    MulLane,
    MulMod,
    MulModLane,
    Shift,
    Scatter,
}

/// An operation of Etterli's two designs, on unsigned lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum SimdOp {
    Add,
    Sub,
    AddMod,
    SubMod,
    InterleaveEven,
    InterleaveOdd,
    Shift,
    Mul,
    MulLane,
    Montgomery,
    MontgomeryLane,
    LazyMontgomery,
    LazyMontgomeryLane,
}

impl SimdOp {
    /// Whether it runs on the multiplier, 64 bits at a time.
    #[inline]
    pub const fn multiplies(self) -> bool {
        self.is_by_lane() || matches!(self, Self::Mul | Self::Montgomery | Self::LazyMontgomery)
    }

    /// Whether its second operand is one lane of `rs2`.
    #[inline]
    pub const fn is_by_lane(self) -> bool {
        matches!(
            self,
            Self::MulLane | Self::MontgomeryLane | Self::LazyMontgomeryLane
        )
    }
}
