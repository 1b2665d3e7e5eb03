//! The cycles that the multiplier and the reads from KMAC alone need.
//!
//! A floor assumes the usual algorithm, with transforms, and counts nothing else, so no firmware
//! reaches it. For signing it covers w = Ay, with the matrix read once and kept.

use rutile_schemes::ParamSet;
use rutile_schemes::mldsa::ring::N;
use rutile_targets::{Kernel, KernelOp, Op, UnitCosts};

const TRANSFORM_PRODUCTS: usize = N / 2 * N.ilog2() as usize;
/// A matrix entry takes at least three bytes of SHAKE128 for each coefficient.
const ENTRY_BYTES: usize = 3 * N;

/// The least cycles of a run, given its attempts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Floor {
    /// Those of the work that is done once.
    pub fixed: u64,
    /// Those of each signing attempt.
    pub per_attempt: u64,
}

impl Floor {
    /// The floor of an operation of a signature scheme.
    pub fn of_operation(costs: UnitCosts, params: ParamSet, op: Op) -> Option<Floor> {
        let ParamSet::MlDsa(params) = params else {
            return None;
        };
        let (k, l) = (params.k, params.l);
        let reads = costs.hash_output(k * l * ENTRY_BYTES);
        let matrix_product = costs.products((l + k) * TRANSFORM_PRODUCTS + k * l * N);
        let (fixed, per_attempt) = match op {
            Op::Sign => (reads, matrix_product),
            // The transforms of c and t1, and their products.
            Op::Verify => (
                reads + matrix_product + costs.products((1 + k) * TRANSFORM_PRODUCTS + k * N),
                0,
            ),
            _ => (reads + matrix_product, 0),
        };
        Some(Floor { fixed, per_attempt })
    }

    /// The floor of a kernel in ML-DSA's ring.
    pub fn of_kernel(costs: UnitCosts, kernel: &Kernel) -> Option<Floor> {
        let products = match kernel.op {
            KernelOp::Ntt | KernelOp::Intt => TRANSFORM_PRODUCTS,
            KernelOp::Pointwise => N,
        };
        (kernel.ring.name == "dilithium").then_some(Floor {
            fixed: costs.products(products),
            per_attempt: 0,
        })
    }

    /// Its value for a mean number of attempts.
    pub fn at(self, attempts: f64) -> f64 {
        self.fixed as f64 + attempts * self.per_attempt as f64
    }
}
