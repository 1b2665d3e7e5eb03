//! `rutile check`

mod findings;
mod firmware;
mod kernels;

use anyhow::{Context, Result, bail, ensure};
use rutile_sim::{Location, SecretFlow, Simulator, UnwrittenReads};

use self::findings::{Findings, Observed};
use crate::Answer;
use crate::options::Jobs;
use crate::program::Loaded;
use crate::setup::warn_of_unwritten;
use crate::subject::Subject;

/// Find branches, loop counts, jumps, addresses and register indices that depend on a secret
#[derive(clap::Args)]
pub struct Args {
    /// A secret: a symbol, SYMBOL:BYTES, or a register. The sideloaded key always is one
    #[arg(long, value_name = "SYMBOL:BYTES", num_args = 1.., requires = "files")]
    secret: Vec<String>,
    /// Also require that no secret is left in DMEM at the end
    #[arg(long, requires = "files")]
    wiped: bool,
    /// With --wiped, a place that may hold a secret at the end
    #[arg(long, value_name = "SYMBOL:BYTES", num_args = 1.., requires = "wiped")]
    keep: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    subject: Subject,
}

pub fn run(args: Args) -> Result<Answer> {
    let findings = match args.subject.program()? {
        Some(loaded) => check_program(loaded, &args)?,
        None => firmware::check(&args.subject, &args.jobs)?,
    };
    if args.json {
        say!("{:#}", findings.json())?;
    } else {
        say!("{findings}")?;
    }
    Ok(findings.is_clean().into())
}

fn check_program(loaded: Loaded, args: &Args) -> Result<Findings> {
    let setup = &args.subject.setup;
    let mut simulator = setup.start(loaded)?;
    let image = simulator.image().clone();
    let (mut flow, mut unwritten) = (
        SecretFlow::<true>::new(&simulator),
        UnwrittenReads::new(&simulator),
    );
    for text in &args.secret {
        let location = image
            .location(text)
            .with_context(|| format!("--secret {text}"))?;
        supply(&mut simulator, text, location).with_context(|| format!("--secret {text}"))?;
        flow.add_secret(&simulator, &format!("`{text}`"), location);
        unwritten.define(location);
    }
    let range = |text: &String| match image
        .location(text)
        .with_context(|| format!("--keep {text}"))?
    {
        Location::Dmem { address, bytes } => Ok(address..address + bytes),
        _ => bail!("--keep {text}: it is not in DMEM"),
    };
    let kept: Vec<_> = args.keep.iter().map(range).collect::<Result<_>>()?;

    let stop = simulator.run_observed(setup.max_cycles, &mut (&mut flow, &mut unwritten));
    warn_of_unwritten(&image, &mut unwritten);
    if args.secret.is_empty() {
        note!("warning: no --secret is given, so only the sideloaded key counts as one");
    }
    let residue = if args.wiped {
        flow.residue(&kept)
    } else {
        Vec::new()
    };
    let mut findings = Findings::default();
    findings.add(Observed {
        name: args.subject.files[0].display().to_string(),
        image: &image,
        runs: 1,
        cycles: simulator.cycles(),
        executed: flow.executed(),
        uses: flow.uses(),
        leaks: &Vec::from_iter(flow.leaks().cloned()),
        residue: &residue,
    });
    findings.checked_wipe = args.wiped;
    if setup.verdict(&simulator, &stop) == Answer::No {
        findings
            .objections
            .push(format!("the run is incomplete: {stop}"));
    }
    Ok(findings)
}

/// Fills the words of a secret that neither the image nor `--set` has written, as a host would.
fn supply(simulator: &mut Simulator, text: &str, location: Location) -> Result<()> {
    if let Some(whole) = location.viewed() {
        bail!(
            "it is a view of another register; name {}",
            simulator.image().name_of(whole)
        );
    }
    ensure!(location != Location::Gpr(0), "it is always 0");
    if let Location::Dmem { address, bytes } = location {
        let dmem = simulator.dmem_mut();
        let words = (address & !3..address + bytes).step_by(4);
        let missing: Vec<u32> = words.filter(|&word| !dmem.is_written(word)).collect();
        for &word in &missing {
            dmem.write(word, &[0; 4])?;
        }
        if !missing.is_empty() {
            note!("note: `{text}` starts as zeros; --set gives it a value");
        }
    }
    Ok(())
}
