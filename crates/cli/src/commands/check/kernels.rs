//! The check of a target's kernel benches, with both operands secret.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rutile_bench::kernels::operands;
use rutile_sim::{Image, Leak, SecretFlow, Stop};
use rutile_targets::otbn::Otbn;
use rutile_targets::{Kernel, Target};

use super::findings::{Findings, Observed};
use crate::subject::Subject;

/// What the kernels of one bench showed.
struct Bench {
    image: Arc<Image>,
    name: String,
    runs: u64,
    cycles: u64,
    executed: Vec<bool>,
    leaks: Vec<Leak>,
}

pub fn check(subject: &Subject, otbn: &Otbn) -> Result<Findings> {
    let is = |wanted: &Option<String>, name: &str| {
        wanted
            .as_ref()
            .is_none_or(|it| it.eq_ignore_ascii_case(name))
    };
    let mut kernels = otbn.kernels()?;
    kernels
        .retain(|it| is(&subject.job.params, it.ring.name) && is(&subject.job.kernel, &it.name()));
    ensure!(
        !kernels.is_empty(),
        "{} has no such kernel; `rutile targets` lists them",
        otbn.name()
    );

    let mut benches: Vec<Bench> = Vec::new();
    for kernel in &kernels {
        let next = run(subject, otbn, kernel)?;
        let Some(bench) = benches
            .iter_mut()
            .find(|it| Arc::ptr_eq(&it.image, &next.image))
        else {
            benches.push(next);
            continue;
        };
        bench.name += &format!(", {}", kernel.name());
        bench.runs += next.runs;
        bench.cycles += next.cycles;
        bench.leaks.extend(next.leaks);
        for (ever, now) in bench.executed.iter_mut().zip(next.executed) {
            *ever |= now;
        }
    }
    let mut findings = Findings::default();
    for bench in benches {
        findings.add(Observed {
            name: bench.name,
            image: &bench.image,
            runs: bench.runs,
            cycles: bench.cycles,
            executed: &bench.executed,
            uses: &[],
            leaks: &bench.leaks,
            residue: &[],
        });
    }
    Ok(findings)
}

fn run(subject: &Subject, otbn: &Otbn, kernel: &Kernel) -> Result<Bench> {
    let [a, b] = operands(kernel.ring, subject.job.seed, 0);
    let session = otbn.start_kernel(kernel, &a, &b)?;
    let (mut simulator, entry) = (session.simulator, session.entry);
    let image = simulator.image().clone();
    let mut flow = SecretFlow::<true>::new(&simulator);
    for name in ["poly_a", "poly_b"] {
        if image.program().symbol(name).is_some_and(|it| it.size > 0) {
            flow.add_secret(&simulator, &format!("`{name}`"), image.location(name)?);
        }
    }
    // The set-up has run unobserved. It runs again, so that it counts as reached.
    let setup = image
        .program()
        .symbol("bench_setup")
        .context("the bench has no set-up")?;
    let start = simulator.elapsed();
    for routine in [setup.address, entry] {
        simulator.enter(routine);
        let stop = simulator.run_observed(subject.setup.max_cycles, &mut flow);
        ensure!(stop == Stop::Returned, "{}", simulator.explain(&stop));
    }
    Ok(Bench {
        name: format!("{} {} {}", otbn.name(), kernel.ring, kernel.name()),
        runs: 1,
        cycles: simulator.elapsed() - start,
        executed: flow.executed().to_vec(),
        leaks: flow.leaks().cloned().collect(),
        image,
    })
}
