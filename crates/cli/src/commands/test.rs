//! `rutile test`

use std::path::PathBuf;

use anyhow::{Context, Result};
use rutile_opentitan::case::{Case, Format, MemoryOrder};
use rutile_sim::Stop;
use rutile_text::counted;

use crate::Answer;
use crate::otbnsim::read_case_in;
use crate::program::BuildOptions;
use crate::setup::{SetupOptions, note_cycle_limit};

/// Run a program against OpenTitan's .exp, .dexp and .hjson test files
#[derive(clap::Args)]
#[command(mut_arg("random", |random| random.default_value("upstream")))]
pub struct Args {
    /// An ELF file, or assembly sources that share one namespace. Test files may be among them
    #[arg(value_name = "ELF|SOURCE", required_unless_present = "link")]
    files: Vec<PathBuf>,
    /// A test file. Each .hjson file is a run of its own; .exp and .dexp files share one
    #[arg(long, value_name = "FILE")]
    expect: Vec<PathBuf>,
    /// How .dexp and .hjson files write the memory that they expect
    #[arg(long, value_name = "WHOSE", default_value = "opentitan")]
    memory_order: Order,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    setup: SetupOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Order {
    /// One number, the most significant byte first
    Opentitan,
    /// 32-bit words from the lowest address up; in .hjson, each word's bytes swapped
    Pavona,
}

pub fn run(args: Args) -> Result<Answer> {
    let is_test = |path: &PathBuf| Format::of(path).is_some();
    let (mut tests, program): (Vec<_>, Vec<_>) = args.files.into_iter().partition(is_test);
    tests.extend(args.expect);
    let order = match args.memory_order {
        Order::Opentitan => MemoryOrder::OpenTitan,
        Order::Pavona => MemoryOrder::Pavona,
    };
    let loaded = args.build.load(&program)?;
    let program_name = loaded.inputs[0].display().to_string();
    let start = args.setup.load(loaded)?;

    let (mut cases, mut shared, mut shared_names) = (Vec::new(), Case::default(), Vec::new());
    for path in &tests {
        let name = path.display().to_string();
        let format = Format::of(path)
            .with_context(|| format!("{name} is not named .exp, .dexp or .hjson"))?;
        let case = read_case_in(order, path, format, start.image())?;
        if case.expects_nothing() {
            note!("warning: {name} expects no value, so only faults are checked");
        }
        if format == Format::Hjson {
            cases.push((name, case));
        } else {
            shared.expect_also(case);
            shared_names.push(name);
        }
    }
    if tests.is_empty() {
        note!("warning: there is no .exp, .dexp or .hjson file, so only faults are checked");
        shared_names.push(program_name);
    }
    if !shared_names.is_empty() {
        cases.insert(0, (shared_names.join(" + "), shared));
    }

    let (mut passed, mut failed, mut only_ran) = (0, 0, 0);
    let mut idle_kmac_option = None;
    for (index, (name, case)) in cases.iter().enumerate() {
        let mut simulator = start.clone();
        case.prepare(&mut simulator);
        args.setup.overrule(&mut simulator)?;
        let stop = simulator.run(args.setup.max_cycles);
        // It is enough that one run meets it.
        if index == 0 || idle_kmac_option.is_some() {
            idle_kmac_option = args.setup.ensure_kmac_mattered(&simulator, &stop).err();
        }
        let verdict = case.check(&simulator, &stop);
        let cycles = counted(simulator.cycles(), "cycle");
        if !verdict.failures.is_empty() {
            failed += 1;
            say!("FAILED  {name}")?;
        } else if case.expects_nothing() {
            only_ran += 1;
            say!("ran     {name}: no value to compare, {cycles}")?;
        } else {
            passed += 1;
            let values = counted(verdict.compared as u64, "value");
            say!("ok      {name}: {values}, {cycles}")?;
        }
        for line in verdict.failures.iter().flat_map(|failure| failure.lines()) {
            say!("  {line}")?;
        }
        for warning in &verdict.warnings {
            note!("warning: {warning}");
        }
        if stop == Stop::CycleLimit {
            note_cycle_limit(args.setup.max_cycles);
        }
    }
    if let Some(complaint) = idle_kmac_option {
        return Err(complaint);
    }
    match only_ran {
        0 => say!("{passed} passed, {failed} failed")?,
        _ => say!("{passed} passed, {failed} failed, {only_ran} only ran")?,
    }
    Ok((failed == 0).into())
}
