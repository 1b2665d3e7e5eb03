//! The rows of a benchmark, as `bench --json` prints them.

use rutile_schemes::{ParamSet, Params, Ring};
use rutile_targets::{KernelOp, Op};
use serde::Serialize;

use crate::peers::Comparison;
use crate::statistics::{LineFit, Summary};

/// The figures of one operation or kernel.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Row {
    /// The target's name.
    pub target: String,
    /// The parameter set, or a kernel's ring.
    pub params: String,
    /// The operation or kernel.
    pub op: String,
    /// What stands behind the cycles.
    pub method: String,
    /// How the machine departs from its stock form.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub settings: String,
    /// The number of runs.
    pub runs: u64,
    /// Their cycles.
    pub cycles: Summary,
    /// The sum of their cycles.
    pub total_cycles: u64,
    /// The mean cycles that the multiplier and the reads from KMAC alone need for them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub floor_cycles: Option<f64>,
    /// The size of the code.
    pub code_bytes: u64,
    /// The most data memory that a run touched.
    pub ram_bytes: u64,
    /// The most that the host moved for a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host_bytes: Option<u64>,
    /// The mean cycles of those transfers, where the target measures them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transfer_cycles: Option<f64>,
    /// How signing's cycles depend on its luck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signing: Option<Signing>,
    /// What a kernel promises.
    #[serde(flatten)]
    pub kernel: Option<KernelFacts>,
    /// Other implementations' figures for the same work.
    pub peers: Vec<Comparison>,
}

/// The attempts of many signatures, and the line `cycles = fixed + per_attempt × attempts` through
/// them. The line is unknown if all took equally many.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Signing {
    /// The passes through the signing loop.
    pub attempts: Summary,
    /// The work outside the loop, plus what the accepted attempt costs beyond a rejected one.
    pub fixed_cycles: Option<f64>,
    /// The mean cost of a rejected attempt.
    pub cycles_per_attempt: Option<f64>,
    /// The attempts that FIPS 204 expects.
    pub expected_attempts: f64,
    /// The line's value there: a mean without the sample's luck.
    pub expected_cycles: Option<f64>,
}

/// What a kernel's row states besides its cycles.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct KernelFacts {
    /// The size of its tables.
    pub data_bytes: u64,
    /// The least and the greatest value that it may give.
    pub output_range: [i64; 2],
    /// Its result is the true one times this, modulo q.
    pub factor: u32,
}

impl Row {
    /// What it measures: `ML-DSA-44 sign`.
    pub fn name(&self) -> String {
        format!("{} {}", self.params, self.op)
    }

    /// Its target, with any departures from the stock machine.
    pub fn machine(&self) -> String {
        match &*self.settings {
            "" => self.target.clone(),
            settings => format!("{} with {settings}", self.target),
        }
    }

    /// Where it stands in a table: operations before kernels, and each in its usual order.
    pub(crate) fn position(&self) -> (Option<usize>, Option<usize>, String) {
        let sets = ParamSet::all().into_iter().map(ParamSet::name);
        let mut params = sets.chain(Ring::ALL.map(|ring| ring.name));
        let mut ops = Op::ALL
            .map(Op::name)
            .into_iter()
            .chain(KernelOp::ALL.map(KernelOp::name));
        let (op, variant) = self.op.split_once('-').unwrap_or((&self.op, ""));
        (
            params.position(|it| it == self.params),
            ops.position(|it| it == op),
            variant.to_owned(),
        )
    }

    /// Its mean at the expected attempts, if it is of signing and has too few runs to even out their luck.
    pub fn estimated_mean(&self) -> Option<f64> {
        const ENOUGH_RUNS: u64 = 10_000;
        self.signing
            .as_ref()?
            .expected_cycles
            .filter(|_| self.runs < ENOUGH_RUNS)
    }

    /// The mean to compare with others.
    pub fn fair_mean(&self) -> f64 {
        self.estimated_mean().unwrap_or(self.cycles.mean)
    }

    /// Our cycles by the statistic of a peer's figure, and how many times faster that is. Masked code
    /// is not ranked.
    pub fn against(&self, peer: &Comparison) -> (f64, Option<f64>) {
        let figure = peer.figure;
        let ours = if figure.median {
            self.cycles.median
        } else {
            self.fair_mean()
        };
        (
            ours,
            (!figure.masked).then_some(figure.cycles as f64 / ours),
        )
    }
}

impl Signing {
    /// The figures for a row of signing; `None` for any other.
    pub(crate) fn new(row: &Row, attempts: Summary, fit: LineFit) -> Option<Self> {
        let params = Params::named(&row.params)
            .ok()
            .filter(|_| row.op == Op::Sign.name())?;
        let (line, expected_attempts) = (fit.line(), params.expected_attempts());
        Some(Signing {
            attempts,
            fixed_cycles: line.map(|(fixed, _)| fixed),
            cycles_per_attempt: line.map(|(_, slope)| slope),
            expected_attempts,
            expected_cycles: line.map(|(fixed, slope)| fixed + slope * expected_attempts),
        })
    }
}
