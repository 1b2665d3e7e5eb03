//! What a tool examines: a program of the user's, or else a job on a target's firmware.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rutile_bench::kernels::operands;
use rutile_schemes::ParamSet;
use rutile_schemes::trials::{Trial, trials};
use rutile_sim::{Config, Simulator};
use rutile_targets::otbn::{Otbn, Session};
use rutile_targets::{DEFAULT_TARGET, Job, Op, Settings, Target, Work};

use crate::options::definition;
use crate::program::{BuildOptions, Loaded};
use crate::setup::SetupOptions;
use crate::test_input;

#[derive(clap::Args)]
pub struct Subject {
    #[arg(value_name = "ELF|SOURCE")]
    #[arg(help = format!("{} [default: the target's firmware]", test_input::FILES_HELP))]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    pub job: JobOptions,
    #[command(flatten)]
    pub setup: SetupOptions,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Firmware, when no program is given")]
pub struct JobOptions {
    /// The parameter set; with --kernel, the ring
    #[arg(long, value_name = "P", conflicts_with = "files")]
    pub params: Option<String>,
    /// The operation
    #[arg(long, conflicts_with = "files")]
    pub op: Option<Op>,
    /// A kernel alone, such as `ntt`
    #[arg(long, value_name = "NAME", conflicts_with_all = ["files", "op"])]
    pub kernel: Option<String>,
    /// What the keys and messages derive from, as in `bench`
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "files")]
    pub seed: u64,
    /// Assemble and run the firmware in this copy of firmware/otbn
    #[arg(long, value_name = "DIR", conflicts_with = "files")]
    firmware: Option<PathBuf>,
}

impl Subject {
    /// The user's program, if one is given.
    pub fn program(&self) -> Result<Option<Loaded>> {
        let given = !self.files.is_empty();
        given
            .then(|| test_input::load(&self.build, &self.files))
            .transpose()
    }

    /// The target's name, if one is given.
    pub fn target_name(&self) -> Option<&str> {
        self.build.target.as_deref()
    }

    pub fn settings(&self) -> Result<Settings> {
        ensure!(
            !self.build.concerns_sources() && !self.setup.has_inputs(),
            "-I, -D, --cpp, --link, --gc-sections, --entry and --set need a program"
        );
        let define =
            |text: &String| definition(text).map_err(|why| anyhow!("--defsym {text}: {why}"));
        Ok(Settings {
            firmware: self.job.firmware.clone(),
            defines: self
                .build
                .defsym
                .iter()
                .map(define)
                .collect::<Result<_>>()?,
            overrides: self.build.what_if.overrides(),
            ..Settings::default()
        })
    }

    /// The target, which must be an OTBN.
    pub fn require_otbn(&self) -> Result<Otbn> {
        let name = self.target_name().unwrap_or(DEFAULT_TARGET);
        let otbn = Otbn::named(name, &self.settings()?)?;
        otbn.check_tools()?;
        Ok(otbn)
    }

    /// The operation that is meant: by default signing, with the first parameter set.
    pub fn operation(&self, target: &dyn Target) -> Result<(ParamSet, Op)> {
        let named = self.job.params.as_deref().map(str::parse).transpose()?;
        let Some(params) = named.or(target.parameter_sets().first().copied()) else {
            bail!(
                "{} offers only kernels; name one with --kernel",
                target.name()
            );
        };
        let offered = target
            .offers()
            .into_iter()
            .filter(|offer| offer.0 == params);
        let usual = offered
            .map(|offer| offer.1)
            .min_by_key(|&op| op != Op::Sign);
        let op = self.job.op.or(usual).unwrap_or(Op::Sign);
        target.require(params, op)?;
        target.ensure_settings_matter(&[Work::Operation(params, op)])?;
        Ok((params, op))
    }

    /// That operation's job in one of the runs of `bench`.
    pub fn trial(&self, (params, op): (ParamSet, Op), index: u64) -> Result<Trial> {
        let mut trials = trials(params, self.job.seed, index, false)?.into_iter();
        trials
            .find(|trial| trial.job.op() == op)
            .context("the scheme has no such operation")
    }

    /// A job, loaded and ready to run.
    pub fn session<'a>(&self, otbn: &Otbn, job: &'a Job) -> Result<Session<'a>> {
        let image = otbn.image(job.params(), job.op())?;
        let config = self.setup.config_for(image.machine())?;
        Ok(Session::start(image, config, job)?)
    }

    /// The kernel that is meant, and a simulator that has just entered it.
    pub fn enter_kernel(&self, otbn: &Otbn, name: &str, index: u64) -> Result<(String, Simulator)> {
        ensure!(
            self.setup.config() == Config::default(),
            "--random, --junk-registers and the --kmac options do not apply to --kernel"
        );
        let kernels = otbn.kernels()?;
        let title = |kernel: &rutile_targets::Kernel| format!("{} {}", kernel.ring, kernel.name());
        let ring = self.job.params.as_deref();
        let found = kernels.iter().find(|kernel| {
            kernel.name().eq_ignore_ascii_case(name)
                && ring.is_none_or(|ring| kernel.ring.name.eq_ignore_ascii_case(ring))
        });
        let Some(kernel) = found else {
            let offered: Vec<_> = kernels.iter().map(title).collect();
            bail!(
                "{} has no such kernel; it has {}",
                otbn.name(),
                offered.join(", ")
            );
        };
        otbn.ensure_settings_matter(&[Work::Kernel(kernel)])?;
        let [a, b] = operands(kernel.ring, self.job.seed, index);
        let mut session = otbn.start_kernel(kernel, &a, &b)?;
        session.simulator.enter(session.entry);
        Ok((title(kernel), session.simulator))
    }

    /// A simulator at the start of the program, the kernel or the first job.
    pub fn start(&self) -> Result<Simulator> {
        if let Some(loaded) = self.program()? {
            return self.setup.start(loaded);
        }
        let otbn = self.require_otbn()?;
        if let Some(name) = &self.job.kernel {
            return Ok(self.enter_kernel(&otbn, name, 0)?.1);
        }
        let trial = self.trial(self.operation(&otbn)?, 0)?;
        Ok(self.session(&otbn, &trial.job)?.simulator)
    }
}
