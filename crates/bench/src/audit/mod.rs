//! The secret-flow check of a target's own firmware, over inputs that reach all of it.

mod cases;

use std::ops::Range;
use std::sync::Arc;

use rutile_schemes::ParamSet;
use rutile_schemes::dsa::Seed;
use rutile_sim::{Image, Leak, Location, Residue, SecretFlow, Stop, Uses};
use rutile_targets::otbn::interface::{message_capacity, symbol};
use rutile_targets::otbn::{Otbn, Session};
use rutile_targets::{Job, Op};

use self::cases::Case;
use crate::Error;

/// The only reasons for which the firmware may declassify, and what each stands for.
pub const REASONS: [(&str, &str); 5] = [
    ("public_key", "rho and the public key"),
    ("sampler", "a sampler's accept bits"),
    ("challenge", "each attempt's challenge"),
    ("rejection", "each polynomial's rejection verdict"),
    ("signature", "the accepted signature"),
];

/// What the runs of one image showed.
pub struct Audit {
    /// The parameter set.
    pub params: ParamSet,
    /// The operation.
    pub op: Op,
    /// The image.
    pub image: Arc<Image>,
    /// The number of runs.
    pub runs: u64,
    /// Their cycles.
    pub cycles: u64,
    /// For each instruction, whether any run reached it.
    pub executed: Vec<bool>,
    /// For each declassification, its uses in all runs.
    pub uses: Vec<Uses>,
    /// The leaks, each from the first run that had it.
    pub leaks: Vec<Leak>,
    /// The secrets left in DMEM, each from the first run that left it.
    pub residue: Vec<Residue>,
}

impl Audit {
    /// Checks the image of an operation.
    pub fn of(otbn: &Otbn, params: ParamSet, op: Op, seed: u64) -> Result<Self, Error> {
        let image = otbn.image(params, op)?;
        let mut audit = Audit {
            params,
            op,
            runs: 0,
            cycles: 0,
            executed: vec![false; image.program().imem.len()],
            uses: vec![Uses::default(); image.program().declassifications.len()],
            leaks: Vec::new(),
            residue: Vec::new(),
            image,
        };
        // No key reaches the cap on attempts.
        if op == Op::Sign {
            audit.run_variant(&otbn.with_symbol("MAX_ATTEMPTS", 1), seed, 6)?;
        }
        // No seed gives many rejected candidates, and only a hash engine's output can be skewed.
        if otbn.machine().kmac.is_none() {
            audit.run_variant(&otbn.with_symbol("CANDIDATE_LIMIT", 1 << 22), seed, 1)?;
        }
        let (mut round, mut last_new) = (0, 0);
        while round <= last_new + cases::TURNS && audit.executed.contains(&false) {
            let in_run = |error| {
                Error::in_run(
                    format!("{params} {op}, round {round} of seed {seed}"),
                    error,
                )
            };
            let reached = audit.executed.clone();
            let base = cases::ordinary(params, op, seed, round)?;
            let sessions = audit.run(&base).map_err(in_run)?;
            for case in cases::variations(&base, sessions, round) {
                audit.run(&case).map_err(in_run)?;
            }
            if audit.executed != reached {
                last_new = round;
            }
            round += 1;
        }
        Ok(audit)
    }

    /// Adds ordinary runs of an image that differs in a constant alone.
    fn run_variant(
        &mut self,
        otbn: &Otbn,
        seed: u64,
        runs: u64,
    ) -> Result<(), rutile_targets::Error> {
        let variant = otbn.image(self.params, self.op)?;
        if variant.program().imem.len() != self.executed.len() {
            return Ok(());
        }
        let stock = std::mem::replace(&mut self.image, variant);
        for index in 0..runs {
            self.run(&cases::ordinary(self.params, self.op, seed, index)?)?;
        }
        self.image = stock;
        Ok(())
    }

    /// Adds a run, and gives the number of its KMAC sessions.
    fn run(&mut self, case: &Case) -> Result<u32, rutile_targets::Error> {
        let (session, flow, residue) = self.follow::<false>(case)?;
        self.runs += 1;
        self.cycles += session.simulator.cycles();
        for (any, now) in self.executed.iter_mut().zip(flow.executed()) {
            *any |= now;
        }
        for (sum, uses) in self.uses.iter_mut().zip(flow.uses()) {
            sum.passed += uses.passed;
            sum.effective += uses.effective;
        }
        if flow.leaks().any(|it| self.is_new_leak(it))
            || residue.iter().any(|it| self.is_new_residue(it))
        {
            let (_, flow, mut residue) = self.follow::<true>(case)?;
            let leaks: Vec<_> = flow
                .leaks()
                .filter(|it| self.is_new_leak(it))
                .cloned()
                .collect();
            residue.retain(|it| self.is_new_residue(it));
            self.leaks.extend(leaks);
            self.residue.extend(residue);
        }
        Ok(session.simulator.kmac_sessions())
    }

    fn is_new_leak(&self, leak: &Leak) -> bool {
        !self
            .leaks
            .iter()
            .any(|known| (known.pc, known.steering) == (leak.pc, leak.steering))
    }

    fn is_new_residue(&self, residue: &Residue) -> bool {
        !self
            .residue
            .iter()
            .any(|known| known.range.contains(&residue.range.start))
    }

    fn follow<'a, const TRAILS: bool>(
        &self,
        case: &'a Case,
    ) -> Result<(Session<'a>, SecretFlow<TRAILS>, Vec<Residue>), rutile_targets::Error> {
        let mut session = Session::start(self.image.clone(), case.config, &case.job)?;
        if case.overlong {
            let program = self.image.program();
            let length = message_capacity(program)? as u32 + 1;
            let dmem = session.simulator.dmem_mut();
            let written = dmem.write(
                symbol(program, "message_bytes")?.address,
                &length.to_le_bytes(),
            );
            written.expect("the host has just written it");
        }
        let mut flow = watch(&session, &case.job)?;
        let limit = session.cycle_limit();
        let stop = session.simulator.run_observed(limit, &mut flow);

        // The host reads a new private key and then wipes it, but only after a success.
        let mut allowed = Vec::new();
        match session.finish(&stop) {
            Err(error) if stop != Stop::Ecall => return Err(error),
            Ok(_) if self.op == Op::Keygen => allowed.push(range_of(&self.image, "private_key")?),
            _ => {}
        }
        let residue = flow.residue(&allowed);
        Ok((session, flow, residue))
    }
}

fn range_of(image: &Image, name: &str) -> Result<Range<u32>, rutile_targets::Error> {
    let symbol = symbol(image.program(), name)?;
    Ok(symbol.address..symbol.address + symbol.size)
}

/// A checker that knows the secrets of a job: the seed; or `rnd` and all of the private key but rho and tr.
pub fn watch<const TRAILS: bool>(
    session: &Session,
    job: &Job,
) -> Result<SecretFlow<TRAILS>, rutile_targets::Error> {
    const SEED_BYTES: usize = size_of::<Seed>();
    let secrets = match job {
        Job::Keygen { .. } => vec![("the seed", "seed", 0..SEED_BYTES)],
        Job::Sign { params, .. } => vec![
            ("the key's K", "private_key", SEED_BYTES..2 * SEED_BYTES),
            (
                "the key's s1, s2 or t0",
                "private_key",
                2 * SEED_BYTES + params.tr_bytes..params.private_key_bytes(),
            ),
            ("rnd", "rnd", 0..SEED_BYTES),
        ],
        Job::Verify { .. } | Job::Kem(..) => Vec::new(),
    };
    let simulator = &session.simulator;
    let mut flow = SecretFlow::new(simulator);
    for (name, buffer, part) in secrets {
        let address = range_of(simulator.image(), buffer)?.start + part.start as u32;
        flow.add_secret(
            simulator,
            name,
            Location::Dmem {
                address,
                bytes: part.len() as u32,
            },
        );
    }
    Ok(flow)
}
