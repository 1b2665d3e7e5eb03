//! `rutile run`

mod polyunit;

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rutile_observe::{Trace, UnwrittenReads};
use rutile_sim::{Location, Observer, Simulator, Stop};
use rutile_targets::Engine;
use rutile_targets::otbn::lockstep::{self, Lockstep};
use rutile_targets::polyunit::NAME as POLYUNIT;
use rutile_text::{counted, printable};
use serde_json::{Map, Value, json};

use crate::destination::Guard;
use crate::options::wave_file;
use crate::program::ProgramOptions;
use crate::setup::{SetupOptions, warn_of_unwritten};
use crate::{Answer, test_input};

/// How long a run is watched for reads of undefined registers. The rest goes at full speed.
const WATCHED_CYCLES: u64 = 1_000_000;

/// Run a program on the cycle-exact simulator
#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help(test_input::FILES_HELP)))]
pub struct Args {
    #[command(flatten)]
    program: ProgramOptions,
    /// Print this register or range of memory at the end [default: every register that is not 0]
    #[arg(long, value_name = "PLACE")]
    show: Vec<String>,
    /// Print each instruction with what it changed; with --json, on standard error
    #[arg(long)]
    trace: bool,
    /// Print the counts and the final state as JSON, also after a fault
    #[arg(long)]
    json: bool,
    /// `sim`, or `rtl` to run the Verilated core beside the simulator and compare every instruction
    #[arg(long, default_value_t)]
    engine: Engine,
    /// With `--engine rtl`, write the waveform as VCD
    #[arg(long, value_name = "FILE", value_parser = wave_file)]
    wave: Option<PathBuf>,
    #[command(flatten)]
    setup: SetupOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let ProgramOptions { files, build } = &args.program;
    let name = build.target.as_deref().unwrap_or_default();
    if name.eq_ignore_ascii_case(POLYUNIT) {
        let limit = "of this command's options, the polynomial unit takes only --json and --defsym";
        let shows_otbn = args.trace || args.wave.is_some() || !args.show.is_empty();
        let changes_otbn = !build.what_if.overrides().is_empty() || !args.setup.is_default();
        ensure!(
            !shows_otbn && !changes_otbn && !build.concerns_sources(),
            limit
        );
        return polyunit::run(files, &build.defsym, args.json);
    }
    let on_rtl = args.engine == Engine::Rtl;
    ensure!(on_rtl || args.wave.is_none(), "--wave needs --engine rtl");
    let mut loaded = test_input::load(build, files)?;
    let inputs = loaded.inputs.iter().cloned().chain(args.setup.files());
    Guard::of_inputs(inputs).with_wave(args.wave.as_deref())?;
    let mut core = None;
    if on_rtl {
        loaded.machine = lockstep::as_built(&loaded.machine);
        core = Some(Lockstep::new(&loaded.machine)?);
    }
    let mut simulator = args.setup.start(loaded)?;
    let (image, entry) = (simulator.image().clone(), simulator.pc());
    // A mistake is better found before the run, but a `.reg` name has its meaning only at the end.
    for name in args.show.iter().filter(|name| !image.is_scoped_name(name)) {
        find(&simulator, name, entry)?;
    }

    if let Some((core, path)) = core.as_mut().zip(args.wave.as_ref()) {
        core.record(path)?;
    }
    let stop = execute(&mut simulator, &mut core, &args)?;
    if on_rtl && stop.err_bits().is_fatal() {
        note!("note: only the simulator sees this error, since the RTL has no integrity codes");
    }
    args.setup.ensure_kmac_mattered(&simulator, &stop)?;
    let end = match stop {
        Stop::Returned => image.scope_after_call(entry),
        _ => simulator.pc(),
    };
    let shown = args.show.iter().map(|name| find(&simulator, name, end));
    let shown = match shown.collect::<Result<Vec<_>>>() {
        Ok(shown) => shown,
        Err(error) => {
            // A fault may be why the run ended out of a name's scope.
            args.setup.verdict(&simulator, &stop);
            return Err(error);
        }
    };
    if args.json {
        say!("{}", as_json(&simulator, &stop, &shown))?;
    } else {
        print(&simulator, &stop, shown)?;
    }
    Ok(args.setup.verdict(&simulator, &stop))
}

/// A place of `--show`, by the names that are in scope at `pc`.
fn find(simulator: &Simulator, name: &str, pc: u32) -> Result<(String, Location)> {
    let readable = || -> Result<_> {
        let location = simulator.image().stored_location(name, Some(pc))?;
        simulator
            .read(location)
            .context("only the program can read it")?;
        Ok((printable(name), location))
    };
    readable().with_context(|| format!("--show {}", printable(name)))
}

fn run_on(
    core: &mut Option<Lockstep>,
    simulator: &mut Simulator,
    max_cycles: u64,
    observer: &mut impl Observer,
) -> Result<Stop> {
    Ok(match core {
        Some(core) => core.run(simulator, max_cycles, observer)?,
        None => simulator.run_observed(max_cycles, observer),
    })
}

fn execute(simulator: &mut Simulator, core: &mut Option<Lockstep>, args: &Args) -> Result<Stop> {
    let (limit, start) = (args.setup.max_cycles, simulator.elapsed());
    let mut unwritten = UnwrittenReads::new(simulator);
    let stop = if args.trace {
        let output: Box<dyn Write> = if args.json {
            Box::new(io::stderr())
        } else {
            Box::new(io::stdout())
        };
        let mut trace = Trace::new(BufWriter::new(output));
        let stop = run_on(core, simulator, limit, &mut (&mut trace, &mut unwritten))?;
        let failure = trace
            .finish()
            .err()
            .filter(|error| error.kind() != ErrorKind::BrokenPipe);
        failure
            .map_or(Ok(stop), Err)
            .context("cannot write the trace")?
    } else {
        let watched = if core.is_some() {
            limit
        } else {
            limit.min(WATCHED_CYCLES)
        };
        run_on(core, simulator, watched, &mut unwritten)?
    };
    warn_of_unwritten(simulator.image(), &mut unwritten);
    Ok(match stop {
        Stop::CycleLimit | Stop::Interrupted if core.is_none() => {
            simulator.run(limit.saturating_sub(simulator.elapsed() - start))
        }
        stop => stop,
    })
}

fn print(simulator: &Simulator, stop: &Stop, mut shown: Vec<(String, Location)>) -> Result<()> {
    let (cycles, span) = match stop {
        Stop::Returned => (simulator.elapsed(), ", from the call to the return"),
        _ => (simulator.cycles(), ""),
    };
    let instructions = counted(simulator.instructions(), "instruction");
    say!("{instructions} in {}{span}", counted(cycles, "cycle"))?;
    if shown.is_empty() {
        let registers = (2..32).map(Location::Gpr).chain((0..32).map(Location::Wdr));
        let in_use = registers.filter(|&it| simulator.peek(it) != Some(Default::default()));
        shown.extend(in_use.map(|it| (simulator.image().name_of(it), it)));
    }
    let width = shown.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, location) in shown {
        say!("{name:width$} = {}", value(simulator, location))?;
    }
    Ok(())
}

/// Memory as bytes in order, and a register as a number: the forms that `--set` takes.
fn value(simulator: &Simulator, location: Location) -> String {
    let mut bytes = simulator.read(location).unwrap_or_default();
    if let Location::Dmem { .. } = location {
        return hex::encode(bytes);
    }
    bytes.reverse();
    format!("0x{}", hex::encode(bytes))
}

fn as_json(simulator: &Simulator, stop: &Stop, shown: &[(String, Location)]) -> Value {
    let image = simulator.image();
    let loaded = &simulator.dmem().bytes()[..image.program().dmem.len()];
    let show = |(name, place): &(String, Location)| (name.clone(), value(simulator, *place).into());
    let loops = simulator.loop_stack().iter().map(|it| {
        json!({ "first": it.first, "last": it.last, "count": it.count, "remaining": it.remaining })
    });
    let fault = match stop {
        Stop::Fault(fault) => json!({
            "pc": fault.pc,
            "errors": fault.bits().names().collect::<Value>(),
            "causes": fault.causes.iter().map(ToString::to_string).collect::<Value>(),
            "source": image.source_line(fault.pc),
        }),
        _ => Value::Null,
    };
    json!({
        "cycles": if *stop == Stop::Returned { simulator.elapsed() } else { simulator.cycles() },
        "instructions": simulator.instructions(),
        "err_bits": stop.err_bits().0,
        "stop": stop_name(stop),
        "fault": fault,
        "pc": simulator.pc(),
        "call_stack": simulator.call_stack(),
        "loop_stack": loops.collect::<Value>(),
        "gpr": (2..32).map(|x| simulator.gpr(x)).collect::<Value>(),
        "wdr": (0..32).map(|w| format!("{:x}", simulator.wdr(w))).collect::<Value>(),
        "flags": simulator.flags(),
        "mod": format!("{:x}", simulator.modulus()),
        "acc": format!("{:x}", simulator.acc()),
        "dmem": hex::encode(loaded),
        "show": shown.iter().map(show).collect::<Map<_, _>>(),
    })
}

fn stop_name(stop: &Stop) -> &'static str {
    match stop {
        Stop::Ecall => "ecall",
        Stop::Returned => "returned",
        Stop::Paused => "paused",
        Stop::Interrupted => "interrupted",
        Stop::CycleLimit => "cycle-limit",
        Stop::WrongEnd { .. } => "wrong-end",
        Stop::Fault(_) => "fault",
    }
}
