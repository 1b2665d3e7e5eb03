//! Operations and kernels on any target.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use rutile_schemes::dsa::Seed;
use rutile_schemes::keys::{PrivateKey, PublicKey};
use rutile_schemes::spelling::Spelled;
use rutile_schemes::{ParamSet, Ring, saber};
use rutile_targets::{Done, Job, KemJob, Output, Settings, run_checked};

use crate::errors::{from_target, unusable};
use crate::keys::{Signable, agreed, named_set, sized};
use crate::program::{Overrides, Program};
use crate::simulator::ShareFields;

/// An operation's outputs by their names in `rutile.targets`, and the fields of its `Cost`.
type Answer = (BTreeMap<&'static str, Value>, CostFields);
type CostFields = (
    u64,
    Option<u64>,
    u64,
    u64,
    bool,
    &'static str,
    Vec<ShareFields>,
);

#[derive(IntoPyObject)]
enum Value {
    Bytes(Vec<u8>),
    Count(u32),
    Truth(bool),
}

fn kem(params: &str) -> PyResult<&'static saber::Params> {
    match params.parse().map_err(unusable)? {
        ParamSet::Kem(params) => Ok(params),
        ParamSet::Dsa(params) => Err(unusable(format!("{params} is a signature scheme"))),
    }
}

#[pyfunction]
pub fn target_names() -> Vec<&'static str> {
    rutile_targets::all()
        .iter()
        .map(|target| target.name())
        .collect()
}

#[pyclass(frozen, module = "rutile._core")]
pub struct Target {
    pub target: Box<dyn rutile_targets::Target>,
    pub settings: Settings,
}

#[pymethods]
impl Target {
    #[new]
    fn new(
        name: &str,
        engine: &str,
        overrides: Overrides,
        firmware: Option<PathBuf>,
        defines: BTreeMap<String, i64>,
        kmac_jitter: Option<u64>,
        profile: bool,
    ) -> PyResult<Self> {
        let settings = Settings {
            firmware,
            defines: defines.into_iter().collect(),
            kmac_jitter,
            engine: engine.parse().map_err(unusable)?,
            overrides: overrides.into(),
            profile,
            ..Settings::default()
        };
        let target = rutile_targets::open(name, &settings).map_err(from_target)?;
        Ok(Target { target, settings })
    }

    fn name(&self) -> &'static str {
        self.target.name()
    }

    fn offers(&self) -> Vec<(&'static str, &'static str)> {
        self.target
            .offers()
            .iter()
            .map(|(params, op)| (params.name(), op.name()))
            .collect()
    }

    fn kernels(&self) -> PyResult<Vec<(&'static str, String)>> {
        let kernels = self.target.kernels().map_err(from_target)?;
        Ok(kernels
            .iter()
            .map(|kernel| (kernel.ring.name, kernel.name()))
            .collect())
    }

    fn program(&self, params: &str, op: &str) -> PyResult<Program> {
        let otbn = self.target.otbn();
        let otbn = otbn.ok_or_else(|| unusable(format!("{} is not an OTBN", self.name())))?;
        let image = otbn.image(
            params.parse().map_err(unusable)?,
            op.parse().map_err(unusable)?,
        );
        Ok(Program(image.map_err(from_target)?))
    }

    /// Without a `seed`, it takes what it needs from the start of `random`.
    fn keygen(
        &self,
        py: Python,
        params: &str,
        seed: Option<&[u8]>,
        random: &[u8],
    ) -> PyResult<Answer> {
        let seed = |length| seed.or(random.get(..length)).unwrap_or(random);
        let job = match params.parse().map_err(unusable)? {
            ParamSet::Dsa(params) => Job::keygen(params, &sized("the seed", seed(32))?),
            ParamSet::Kem(params) => {
                let seeds: [u8; 96] = sized("the seed", seed(96))?;
                let [matrix, secret, rejection] =
                    [0, 32, 64].map(|at| std::array::from_fn(|i| seeds[at + i]));
                Job::Kem(
                    params,
                    KemJob::Keygen(saber::KeySeeds {
                        matrix,
                        secret,
                        rejection,
                    }),
                )
            }
        };
        self.run(py, &job)
    }

    fn sign(
        &self,
        py: Python,
        key: &[u8],
        params: Option<&str>,
        signable: Signable,
        rnd: &[u8],
    ) -> PyResult<Answer> {
        let named = named_set(params)?;
        let key = PrivateKey::parse(key, &self.target.likely_sets(named)).map_err(unusable)?;
        let params = agreed(named, key.params())?;
        let rnd: Seed = sized("rnd", rnd)?;
        let message = signable.message(params)?;
        signable.warn_if_weak(py, params)?;
        self.run(py, &Job::sign(params, key.expanded(), &message, &rnd))
    }

    fn verify(
        &self,
        py: Python,
        key: &[u8],
        params: Option<&str>,
        signable: Signable,
        signature: &[u8],
    ) -> PyResult<Answer> {
        let named = named_set(params)?;
        let key = PublicKey::parse(key, &self.target.likely_sets(named)).map_err(unusable)?;
        let params = agreed(named, key.params())?;
        let signature = Spelled::signature(params, signature).bytes;
        self.run(
            py,
            &Job::verify(params, key.bytes(), &signable.message(params)?, &signature),
        )
    }

    fn encaps(
        &self,
        py: Python,
        params: &str,
        public_key: Vec<u8>,
        seed: &[u8],
    ) -> PyResult<Answer> {
        let seed = sized("the seed", seed)?.into();
        self.run(
            py,
            &Job::Kem(kem(params)?, KemJob::Encaps { public_key, seed }),
        )
    }

    fn decaps(
        &self,
        py: Python,
        params: &str,
        key: Vec<u8>,
        ciphertext: Vec<u8>,
    ) -> PyResult<Answer> {
        let private_key = key.into();
        self.run(
            py,
            &Job::Kem(
                kem(params)?,
                KemJob::Decaps {
                    private_key,
                    ciphertext,
                },
            ),
        )
    }

    /// Gives the kernel's output, its factor, the modulus and the cycles.
    fn run_kernel(
        &self,
        py: Python,
        ring: &str,
        name: &str,
        operands: Vec<Vec<i64>>,
    ) -> PyResult<(Vec<i64>, u32, u32, u64)> {
        let ring = Ring::named(ring).map_err(unusable)?;
        let kernels = self.target.kernels().map_err(from_target)?;
        let kernel = kernels
            .iter()
            .find(|it| it.ring == ring && it.name().eq_ignore_ascii_case(name));
        let kernel = kernel
            .ok_or_else(|| unusable(format!("{} has no {ring} kernel {name:?}", self.name())))?;
        let count = kernel.op.operands();
        if operands.len() != count || operands.iter().any(|poly| poly.len() != ring.n) {
            return Err(unusable(format!(
                "{name} takes {count} × {} coefficients",
                ring.n
            )));
        }
        let [a, b] = [0, count - 1].map(|index| {
            operands[index]
                .iter()
                .map(|&x| ring.reduce(x))
                .collect::<Vec<_>>()
        });
        let run = py
            .detach(|| self.target.run_kernel(kernel, &a, &b))
            .map_err(from_target)?;
        Ok((run.output, kernel.factor, ring.q, run.cycles))
    }
}

impl Target {
    fn run(&self, py: Python, job: &Job) -> PyResult<Answer> {
        let Done {
            output,
            cost,
            profile,
        } = py
            .detach(|| run_checked(&*self.target, job))
            .map_err(from_target)?;
        let outputs = match output {
            Output::KeyPair(pair) => vec![
                ("public_key", Value::Bytes(pair.public_key)),
                ("private_key", Value::Bytes(pair.private_key.to_vec())),
            ],
            Output::Signed(signed) => vec![
                ("signature", Value::Bytes(signed.signature)),
                ("attempts", Value::Count(signed.attempts)),
            ],
            Output::Verdict(valid) => vec![("valid", Value::Truth(valid))],
            Output::Encapsulated(sent) => vec![
                ("ciphertext", Value::Bytes(sent.ciphertext)),
                ("secret", Value::Bytes(sent.secret.into())),
            ],
            Output::SharedSecret(secret) => vec![("secret", Value::Bytes(secret.into()))],
        };
        let shares = profile.into_iter().map(|it| {
            (
                it.name,
                Some(it.group),
                Some(it.calls),
                it.instructions,
                it.self_cycles,
                it.total_cycles,
            )
        });
        let method = self.target.method().name();
        let cost = (
            cost.cycles,
            cost.instructions,
            cost.ram_bytes,
            cost.host_bytes,
            cost.host_hashed,
            method,
            shares.collect(),
        );
        Ok((outputs.into_iter().collect(), cost))
    }
}
