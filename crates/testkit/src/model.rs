//! A target made of the reference model, with invented costs and optional faults.

use rutile_schemes::{ParamSet, Ring};
use rutile_targets::{
    Cost, Done, Error, Job, Kernel, KernelOp, KernelRun, Method, Op, Output, Target,
};

/// The stand-in.
pub struct Model {
    /// The operations that it offers.
    pub ops: &'static [Op],
    /// What it does to each result.
    pub spoil: fn(&mut Output),
    /// What it does to each kernel's result.
    pub spoil_kernel: fn(&mut Vec<i64>),
}

/// One that offers everything, and makes no mistake.
pub const MODEL: Model = Model {
    ops: &Op::ALL,
    spoil: |_| {},
    spoil_kernel: |_| {},
};

impl Target for Model {
    fn name(&self) -> &'static str {
        "model"
    }

    fn summary(&self) -> &'static str {
        ""
    }

    fn method(&self) -> Method {
        Method::TimingModel
    }

    fn offers(&self) -> Vec<(ParamSet, Op)> {
        let pairs = |params| match params {
            ParamSet::Dsa(_) => Op::SIGNATURE.map(|op| (params, op)),
            ParamSet::Kem(_) => Op::KEM.map(|op| (params, op)),
        };
        let all = ParamSet::all().into_iter().flat_map(pairs);
        all.filter(|(_, op)| self.ops.contains(op)).collect()
    }

    fn code_bytes(&self, _: ParamSet, _: Op) -> Result<u64, Error> {
        Ok(0)
    }

    fn execute(&self, job: &Job) -> Result<Done, Error> {
        let mut output = job.reference()?;
        let cycles = match &output {
            Output::Signed(signed) => 500 + 70 * u64::from(signed.attempts),
            Output::KeyPair(pair) => pair.public_key[0].into(),
            Output::Verdict(valid) => 10 + u64::from(*valid),
            _ => 1,
        };
        (self.spoil)(&mut output);
        Ok(Done::new(
            output,
            Cost {
                cycles,
                ..Cost::default()
            },
        ))
    }

    fn kernels(&self) -> Result<Vec<Kernel>, Error> {
        Ok(vec![Kernel {
            ring: Ring::named("kyber")?,
            op: KernelOp::Ntt,
            variant: None,
            factor: 3328,
            output_range: -3328..1,
            code_bytes: 0,
            data_bytes: 0,
        }])
    }

    fn run_kernel(&self, kernel: &Kernel, a: &[u32], _: &[u32]) -> Result<KernelRun, Error> {
        let mut output = kernel.ring.ntt(a).iter().map(|&x| -i64::from(x)).collect();
        (self.spoil_kernel)(&mut output);
        Ok(KernelRun {
            output,
            cycles: 9,
            ram_bytes: 0,
        })
    }
}

/// Makes any answer wrong.
pub fn spoil_all(output: &mut Output) {
    match output {
        Output::KeyPair(pair) => pair.private_key[40] ^= 1,
        Output::Signed(signed) => signed.signature[40] ^= 1,
        Output::Verdict(valid) => *valid = !*valid,
        Output::Encapsulated(sent) => sent.ciphertext[40] ^= 1,
        Output::SharedSecret(secret) => secret[4] ^= 1,
    }
}
