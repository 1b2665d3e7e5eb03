//! `rutile profile`

mod flame;
mod report;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rutile_isa::{Memory, Program, Symbol};
use rutile_observe::{Profile, View};
use rutile_schemes::trials::{Trial, difference};
use rutile_sim::{Image, Meaning};
use rutile_targets::otbn::Otbn;
use rutile_targets::{DEFAULT_TARGET, Done, Error, Settings, Target};
use rutile_text::printable;

use self::report::Report;
use crate::destination::{Guard, write_together};
use crate::progress::Progress;
use crate::setup::DEFAULT_MAX_CYCLES;
use crate::subject::Subject;
use crate::{Answer, files};

/// Show where the cycles of a program or of the firmware go
#[derive(clap::Args)]
pub struct Args {
    /// The tables to print
    #[arg(
        long,
        value_name = "VIEW,..",
        value_delimiter = ',',
        default_value = "function,group"
    )]
    #[arg(value_parser = views())]
    by: Vec<View>,
    /// Print this many rows of each table, and sum up the rest [default: 30 lines; all of the others]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The runs of the firmware, with a new key and message every time
    #[arg(long, short = 'n', default_value_t = 1, conflicts_with = "files")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    runs: u64,
    /// Count these functions of the program in a group, as `.func name, group` does
    #[arg(long, value_name = "GROUP=FUNCTION,..", requires = "files")]
    group: Vec<String>,
    /// Print every view as JSON
    #[arg(long)]
    json: bool,
    /// Write a flame graph as SVG
    #[arg(long, value_name = "FILE")]
    flame: Option<PathBuf>,
    /// Write line, branch and function coverage for lcov
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    #[command(flatten)]
    subject: Subject,
}

fn views() -> impl TypedValueParser<Value = View> {
    let named = |name: String| View::ALL.into_iter().find(|view| view.name() == name);
    PossibleValuesParser::new(View::ALL.map(View::name))
        .try_map(move |name| named(name).ok_or("no such view"))
}

pub fn run(args: Args) -> Result<Answer> {
    let subject = &args.subject;
    let mut answer = Answer::Yes;
    let mut guard;
    let report = if let Some(mut loaded) = subject.program()? {
        if !args.group.is_empty() {
            let image = Image::new(&loaded.machine, loaded.program.clone())?;
            let functions = Profile::new(&image);
            for text in &args.group {
                assign_group(&mut loaded.program, &functions, text)
                    .with_context(|| format!("--group {text}"))?;
            }
        }
        guard = Guard::of_inputs(loaded.inputs.iter().cloned().chain(subject.setup.files()));
        let title = printable(&loaded.inputs[0].to_string_lossy());
        let mut simulator = subject.setup.start(loaded)?;
        let mut profile = Profile::new(simulator.image());
        let stop = profile.record(&mut simulator, subject.setup.max_cycles);
        subject.setup.ensure_kmac_mattered(&simulator, &stop)?;
        answer = subject.setup.verdict(&simulator, &stop);
        Report::of(title, profile)
    } else {
        let name = subject.target_name().unwrap_or(DEFAULT_TARGET);
        let settings = Settings {
            profile: true,
            ..subject.settings()?
        };
        guard = Guard::default().with_target(name, &settings)?;
        let target = rutile_targets::open(name, &settings)?;
        match (target.otbn(), &subject.job.kernel) {
            (Some(otbn), Some(name)) => profile_kernel(otbn, name, &args)?,
            (Some(otbn), None) => profile_firmware(otbn, &args)?,
            (None, _) => ask_target(&*target, &args)?,
        }
    };

    let mut outputs = Vec::new();
    if let Some(path) = &args.flame {
        let svg = flame::svg(&report.title, report.detail("--flame")?);
        outputs.push((guard.claim(path)?, svg));
    }
    if let Some(path) = &args.lcov {
        let lcov = report.detail("--lcov")?.lcov();
        ensure!(
            !lcov.is_empty(),
            "--lcov needs line information, and the program has none"
        );
        outputs.push((guard.claim(path)?, lcov));
    }
    let text = match args.json {
        true => format!("{:#}", report.json()),
        false => report.tables(&args.by, args.top)?,
    };
    if !args
        .flame
        .iter()
        .chain(&args.lcov)
        .any(|path| files::is_standard(path))
    {
        say!("{text}")?;
    }
    write_together(outputs)?;
    Ok(answer)
}

fn assign_group(program: &mut Program, profile: &Profile, text: &str) -> Result<()> {
    let (group, functions) = text.split_once('=').context("expected GROUP=FUNCTION,..")?;
    for name in functions.split(',').map(str::trim) {
        let function = match profile
            .image()
            .meaning(name, None, |it| it.is_in(Memory::Imem))?
        {
            Some(Meaning::Symbol(symbol)) if profile.starts_function(symbol) => symbol,
            _ => bail!("the program has no function `{name}`"),
        };
        // Any label of that address may be the one that names the function.
        let is_alias =
            |it: &&mut Symbol| (it.memory, it.address) == (Memory::Imem, function.address);
        for symbol in program.symbols.iter_mut().filter(is_alias) {
            symbol.group = Some(group.to_owned());
        }
    }
    Ok(())
}

fn profile_firmware(otbn: &Otbn, args: &Args) -> Result<Report> {
    ensure!(
        args.subject.setup.max_cycles == DEFAULT_MAX_CYCLES,
        "--max-cycles needs a program or a kernel; a job on the firmware has its own limit"
    );
    let (params, op) = args.subject.operation(otbn)?;
    let mut profile = Profile::new(&otbn.image(params, op)?);
    let progress = Progress::new("profiling", args.runs);
    for index in 0..args.runs {
        let trial = args.subject.trial((params, op), index)?;
        let done = args
            .subject
            .session(otbn, &trial.job)?
            .run_profiled(&mut profile)?;
        compare(&done, &trial)?;
        progress.advance(1);
    }
    Ok(Report::of(
        format!("{params} {op} on {}", otbn.name()),
        profile,
    ))
}

fn profile_kernel(otbn: &Otbn, name: &str, args: &Args) -> Result<Report> {
    let (title, first) = args.subject.enter_kernel(otbn, name, 0)?;
    let mut profile = Profile::new(first.image());
    for index in 0..args.runs {
        let (_, mut simulator) = args.subject.enter_kernel(otbn, name, index)?;
        let stop = profile.record(&mut simulator, args.subject.setup.max_cycles);
        if stop != rutile_sim::Stop::Returned {
            bail!(Error::Fault(simulator.explain(&stop)));
        }
    }
    Ok(Report::of(format!("{title} on {}", otbn.name()), profile))
}

/// The profile that any other target gives of itself.
fn ask_target(target: &dyn Target, args: &Args) -> Result<Report> {
    ensure!(
        args.subject.job.kernel.is_none(),
        "--kernel needs an OTBN target"
    );
    ensure!(
        args.subject.setup.is_default(),
        "the options of the simulation need an OTBN target"
    );
    let (params, op) = args.subject.operation(target)?;
    let title = format!(
        "{params} {op} on {} ({})",
        target.name(),
        target.method().name()
    );
    let mut report = Report::empty(title);
    let progress = Progress::new("profiling", args.runs);
    for index in 0..args.runs {
        let trial = args.subject.trial((params, op), index)?;
        let done = target.run(&trial.job)?;
        compare(&done, &trial)?;
        ensure!(
            !done.profile.is_empty(),
            "{} gives no profile",
            target.name()
        );
        report.add(&done);
        progress.advance(1);
    }
    Ok(report)
}

fn compare(done: &Done, trial: &Trial) -> Result<(), Error> {
    difference(&done.output, &trial.expected).map_or(Ok(()), |why| Err(Error::Fault(why)))
}
