//! The rows of a benchmark, as `bench --json` prints them.

use rutile_schemes::ParamSet;
use rutile_targets::{Method, Op};
use serde::Serialize;

use crate::campaign::Record;
use crate::peers::{self, Comparison};
use crate::statistics::{Histogram, LineFit, Summary};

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
    /// The number of runs.
    pub runs: u64,
    /// Their cycles.
    pub cycles: Summary,
    /// The sum of their cycles.
    pub total_cycles: u64,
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

/// The records of one operation so far.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    cycles: Histogram,
    attempts: Histogram,
    cycles_by_attempts: LineFit,
    ram_bytes: u64,
    host_bytes: u64,
    transfer_cycles: Option<u64>,
}

impl Tally {
    /// Counts a record.
    pub fn add(&mut self, record: &Record) {
        let cost = &record.cost;
        self.cycles.add(cost.cycles);
        self.ram_bytes = self.ram_bytes.max(cost.ram_bytes);
        self.host_bytes = self.host_bytes.max(cost.host_bytes);
        if let Some(cycles) = cost.transfer_cycles {
            *self.transfer_cycles.get_or_insert(0) += cycles;
        }
        if let Some(attempts) = record.attempts {
            self.attempts.add(attempts.into());
            self.cycles_by_attempts.add(attempts.into(), cost.cycles);
        }
    }

    /// The operation's row.
    pub fn row(
        &self,
        target: &str,
        method: Method,
        params: ParamSet,
        op: Op,
        code_bytes: u64,
    ) -> Row {
        Row {
            code_bytes,
            ram_bytes: self.ram_bytes,
            host_bytes: Some(self.host_bytes),
            transfer_cycles: self
                .transfer_cycles
                .map(|total| total as f64 / self.cycles.count() as f64),
            signing: self.signing(params, op),
            ..Row::new(target, method, params.name(), op.name(), &self.cycles)
        }
    }

    fn signing(&self, params: ParamSet, op: Op) -> Option<Signing> {
        let (ParamSet::Dsa(params), Op::Sign) = (params, op) else {
            return None;
        };
        let line = self.cycles_by_attempts.line();
        let expected_attempts = params.expected_attempts();
        Some(Signing {
            attempts: self.attempts.summary(),
            fixed_cycles: line.map(|(fixed, _)| fixed),
            cycles_per_attempt: line.map(|(_, slope)| slope),
            expected_attempts,
            expected_cycles: line.map(|(fixed, slope)| fixed + slope * expected_attempts),
        })
    }
}

impl Row {
    /// A row with its cycles and its peers, but no sizes yet.
    pub(crate) fn new(
        target: &str,
        method: Method,
        params: &str,
        op: &str,
        cycles: &Histogram,
    ) -> Row {
        Row {
            target: target.to_owned(),
            params: params.to_owned(),
            op: op.to_owned(),
            method: method.name().to_owned(),
            runs: cycles.count(),
            cycles: cycles.summary(),
            total_cycles: cycles.total(),
            peers: peers::figures_for(target, params, op),
            ..Row::default()
        }
    }
}
