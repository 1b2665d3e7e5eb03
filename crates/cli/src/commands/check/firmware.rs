//! The check of the built-in firmware.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rutile_bench::audit::{Audit, REASONS};
use rutile_schemes::ParamSet;
use rutile_sim::Config;
use rutile_targets::Target;
use rutile_targets::otbn::Otbn;

use super::findings::{Findings, Observed};
use crate::options::Jobs;
use crate::progress::Progress;
use crate::subject::Subject;

pub fn check(subject: &Subject, jobs: &Jobs) -> Result<Findings> {
    ensure!(
        subject.setup.config() == Config::default(),
        "the check of the firmware chooses its own random streams, jitter and errors; --seed changes its inputs"
    );
    let targets = match subject.target_name() {
        Some(_) => vec![subject.require_otbn()?],
        None => Otbn::all(&subject.settings()?).collect(),
    };
    let has_only_kernels = targets[0].offers().is_empty() && subject.job.op.is_none();
    if has_only_kernels || subject.job.kernel.is_some() {
        return super::kernels::check(subject, &targets[0]);
    }
    let params: Option<ParamSet> = subject.job.params.as_deref().map(str::parse).transpose()?;
    let mut images = Vec::new();
    for otbn in &targets {
        let is_meant = |&(set, op): &_| {
            params.is_none_or(|it| it == set) && subject.job.op.is_none_or(|it| it == op)
        };
        images.extend(
            otbn.offers()
                .into_iter()
                .filter(is_meant)
                .map(|(set, op)| (otbn, set, op)),
        );
    }
    if images.is_empty() {
        targets[0].check_tools()?;
        return Err(targets[0]
            .not_offered("such an operation".to_owned())
            .into());
    }

    let progress = Progress::new("checking", images.len() as u64);
    let audit = |&(otbn, params, op): &(&Otbn, _, _)| {
        let audit = Audit::of(otbn, params, op, subject.job.seed);
        progress.advance(1);
        audit
    };
    let audits = jobs.install(|| {
        Ok(images
            .par_iter()
            .with_max_len(1)
            .map(audit)
            .collect::<Vec<_>>())
    })?;

    let mut findings = Findings::of_firmware(&REASONS);
    for ((otbn, params, op), audit) in images.into_iter().zip(audits) {
        let audit = audit?;
        findings.add(Observed {
            name: format!("{} {params} {op}", otbn.name()),
            image: &audit.image,
            runs: audit.runs,
            cycles: audit.cycles,
            executed: &audit.executed,
            uses: &audit.uses,
            leaks: &audit.leaks,
            residue: &audit.residue,
        });
    }
    if params.is_none() && subject.job.op.is_none() {
        findings.require_coverage();
    }
    Ok(findings)
}
