//! `rutile run`

use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use rutile_sim::{Location, Simulator, Stop, Trace, UnwrittenReads};
use serde_json::{Map, Value, json};

use crate::Answer;
use crate::program::ProgramOptions;
use crate::setup::{SetupOptions, warn_of_unwritten};
use crate::table::grouped;

/// How long a run is watched for reads of undefined registers. The rest goes at full speed.
const WATCHED_CYCLES: u64 = 1_000_000;

/// Run a program on the cycle-exact simulator
#[derive(clap::Args)]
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
    #[command(flatten)]
    setup: SetupOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let mut simulator = args.setup.start(args.program.load()?)?;
    let find = |name: &String| {
        let location = simulator.image().location(name)?;
        let readable = simulator.read(location).map(|_| (name.clone(), location));
        readable.context("only the program can read it")
    };
    let find = |name| find(name).with_context(|| format!("--show {name}"));
    let shown: Vec<_> = args.show.iter().map(find).collect::<Result<_>>()?;

    let stop = execute(&mut simulator, &args)?;
    if args.json {
        say!("{}", as_json(&simulator, &stop, &shown))?;
    } else {
        print(&simulator, &stop, shown)?;
    }
    Ok(args.setup.verdict(&simulator, &stop))
}

fn execute(simulator: &mut Simulator, args: &Args) -> Result<Stop> {
    let (limit, start) = (args.setup.max_cycles, simulator.elapsed());
    let mut unwritten = UnwrittenReads::new(simulator);
    let stop = if args.trace {
        let output: Box<dyn Write> = if args.json {
            Box::new(io::stderr())
        } else {
            Box::new(io::stdout())
        };
        let mut trace = Trace::new(BufWriter::new(output));
        let stop = simulator.run_observed(limit, &mut (&mut trace, &mut unwritten));
        let failure = trace
            .finish()
            .err()
            .filter(|error| error.kind() != ErrorKind::BrokenPipe);
        failure
            .map_or(Ok(stop), Err)
            .context("cannot write the trace")?
    } else {
        simulator.run_observed(limit.min(WATCHED_CYCLES), &mut unwritten)
    };
    warn_of_unwritten(simulator.image(), &mut unwritten);
    Ok(match stop {
        Stop::CycleLimit | Stop::Interrupted => {
            simulator.run(limit.saturating_sub(simulator.elapsed() - start))
        }
        stop => stop,
    })
}

fn print(simulator: &Simulator, stop: &Stop, mut shown: Vec<(String, Location)>) -> Result<()> {
    let (cycles, counted) = match stop {
        Stop::Returned => (simulator.elapsed(), ", from the call to the return"),
        _ => (simulator.cycles(), ""),
    };
    let instructions = grouped(simulator.instructions());
    say!(
        "{instructions} instructions in {} cycles{counted}",
        grouped(cycles)
    )?;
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
