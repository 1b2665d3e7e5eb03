//! A finished job, and what it cost.

use rutile_schemes::Output;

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
