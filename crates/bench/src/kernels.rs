//! Runs of single kernels, each checked against its ring's definition.

use rayon::prelude::*;
use rutile_schemes::Ring;
use rutile_schemes::hash::{shake128, squeeze};
use rutile_targets::{Kernel, Target};

use crate::Error;
use crate::results::{KernelFacts, Row};
use crate::statistics::Histogram;

/// Runs a kernel on `runs` random inputs. `progress` is told how many more runs have finished.
pub fn measure(
    target: &dyn Target,
    kernel: &Kernel,
    seed: u64,
    runs: u64,
    progress: impl Fn(u64) + Sync,
) -> Result<Row, Error> {
    let (ring, name) = (kernel.ring, kernel.name());
    let measure_one = |index| {
        let run = || format!("{ring} {name}, run {index} of seed {seed}");
        let [a, b] = operands(ring, seed, index);
        let result = target.run_kernel(kernel, &a, &b);
        let result = result.map_err(|error| Error::in_run(run(), error))?;
        let verdict = kernel.check(&a, &b, &result.output);
        verdict.map_err(|fault| Error::Failed { run: run(), fault })?;
        progress(1);
        Ok((result.cycles, result.ram_bytes))
    };
    const AT_ONCE: u64 = 256;
    let (mut cycles, mut ram_bytes) = (Histogram::default(), 0);
    for first in (0..runs).step_by(AT_ONCE as usize) {
        let indices = (first..runs.min(first + AT_ONCE)).into_par_iter();
        for cost in indices.map(measure_one).collect::<Vec<Result<_, Error>>>() {
            let (run_cycles, run_ram_bytes) = cost?;
            cycles.add(run_cycles);
            ram_bytes = ram_bytes.max(run_ram_bytes);
        }
    }
    Ok(Row {
        code_bytes: kernel.code_bytes,
        ram_bytes,
        kernel: Some(KernelFacts {
            data_bytes: kernel.data_bytes,
            output_range: [kernel.output_range.start, kernel.output_range.end - 1],
            factor: kernel.factor,
        }),
        ..Row::new(target.name(), target.method(), ring.name, &name, &cycles)
    })
}

/// The two polynomials of a run.
pub fn operands(ring: &Ring, seed: u64, index: u64) -> [Vec<u32>; 2] {
    let mut random = shake128(&[&seed.to_le_bytes(), &index.to_le_bytes()]);
    let mut coefficient = || ring.reduce(i64::from_le_bytes(squeeze(&mut random)));
    [(); 2].map(|()| (0..ring.n).map(|_| coefficient()).collect())
}
