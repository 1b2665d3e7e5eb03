//! `rutile bench`

mod print;

use anyhow::{Result, anyhow};
use rutile_bench::campaign::Campaign;
use rutile_bench::kernels;
use rutile_bench::results::Row;
use rutile_schemes::{ParamSet, Ring};
use rutile_targets::{Op, Target};
use serde_json::json;

use crate::Answer;
use crate::options::{Jobs, TargetOptions};
use crate::progress::Progress;

/// Measure cycles and memory, checking every result against the reference model
#[derive(clap::Args)]
pub struct Args {
    /// The parameter sets; with --kernels, the rings [default: all that the target offers]
    #[arg(long, value_name = "P,..", value_delimiter = ',')]
    params: Vec<String>,
    /// The operations [default: all that the target offers]
    #[arg(long, value_name = "OP,..", value_delimiter = ',')]
    #[arg(conflicts_with = "kernels")]
    ops: Vec<Op>,
    /// The runs of each, with a new key and message every time
    #[arg(long, short = 'n', default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    runs: u64,
    /// What all inputs derive from
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Measure the NTT, its inverse and the pointwise product alone
    #[arg(long)]
    kernels: bool,
    /// Also verify each signature with one bit flipped, without counting its cost
    #[arg(long, conflicts_with = "kernels")]
    corrupt: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    target: TargetOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let mut rows = Vec::new();
    for target in args.target.open_each()? {
        let measure = if args.kernels {
            measure_kernels
        } else {
            measure_operations
        };
        rows.extend(args.jobs.install(|| measure(&*target, &args))?);
    }
    if args.json {
        let simulated_cycles: u64 = rows.iter().map(|row| row.total_cycles).sum();
        let report =
            json!({ "simulated_cycles": simulated_cycles, "seed": args.seed, "results": rows });
        say!("{report:#}")?;
    } else {
        let tables = rows.chunk_by(|a, b| a.target == b.target);
        let tables: Vec<String> = tables.map(|rows| print::report(rows, args.seed)).collect();
        say!("{}", tables.join("\n\n"))?;
    }
    Ok(Answer::Yes)
}

fn measure_operations(target: &dyn Target, args: &Args) -> Result<Vec<Row>> {
    let sets = args.params.iter().map(|name| name.parse());
    let sets: Vec<ParamSet> = sets.collect::<Result<_, _>>()?;
    let mut operations = target.offers();
    if operations.is_empty() {
        let refusal = target.not_offered("whole operations".to_owned());
        return Err(anyhow!("{refusal}, which --kernels measures"));
    }
    narrow(target, &mut operations, &sets, |&(set, _)| set)?;
    narrow(target, &mut operations, &args.ops, |&(_, op)| op)?;
    if let [only] = target
        .offers()
        .chunk_by(|a, b| a.1 == b.1)
        .collect::<Vec<_>>()[..]
    {
        note!("{} offers only {}.", target.name(), only[0].1);
    }
    let campaign = Campaign {
        target,
        operations,
        seed: args.seed,
        corrupt: args.corrupt,
    };
    let progress = Progress::new(
        target.name(),
        args.runs * campaign.parameter_sets().len() as u64,
    );
    Ok(campaign.measure(args.runs, |count| progress.advance(count))?)
}

fn measure_kernels(target: &dyn Target, args: &Args) -> Result<Vec<Row>> {
    let rings: Vec<&Ring> = args
        .params
        .iter()
        .map(|name| Ring::named(name))
        .collect::<Result<_, _>>()?;
    let mut kernels = target.kernels()?;
    if kernels.is_empty() {
        return Err(target.not_offered("kernels".to_owned()).into());
    }
    narrow(target, &mut kernels, &rings, |kernel| kernel.ring)?;
    let progress = Progress::new(target.name(), args.runs * kernels.len() as u64);
    let advance = |count| progress.advance(count);
    let measure = |kernel| {
        Ok(kernels::measure(
            target, kernel, args.seed, args.runs, advance,
        )?)
    };
    kernels.iter().map(measure).collect()
}

/// Keeps the items whose key is among the `wanted`, if any are. Each of those must be on offer.
fn narrow<Item, Key: PartialEq + ToString>(
    target: &dyn Target,
    items: &mut Vec<Item>,
    wanted: &[Key],
    key: impl Fn(&Item) -> Key,
) -> Result<()> {
    let is_absent = |wanted: &&Key| !items.iter().any(|item| key(item) == **wanted);
    if let Some(absent) = wanted.iter().find(is_absent) {
        return Err(target.not_offered(absent.to_string()).into());
    }
    items.retain(|item| wanted.is_empty() || wanted.contains(&key(item)));
    Ok(())
}
