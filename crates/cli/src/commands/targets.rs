//! `rutile targets`

use anyhow::Result;
use rutile_targets::{Kernel, Target};
use serde_json::{Value, json};

use crate::Answer;

/// List the targets and what each offers
#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<Answer> {
    let targets = rutile_targets::all();
    if args.json {
        let targets: Vec<Value> = targets.iter().map(|target| as_json(&**target)).collect();
        say!("{:#}", json!({ "targets": targets }))?;
        return Ok(Answer::Yes);
    }
    let width = targets
        .iter()
        .map(|target| target.name().len())
        .max()
        .unwrap_or(0);
    for target in &targets {
        say!("{:width$}  {}", target.name(), target.summary())?;
        for line in details(&**target) {
            say!("{:width$}  {line}", "")?;
        }
    }
    Ok(Answer::Yes)
}

/// A target's kernels, or why it cannot run.
fn kernels(target: &dyn Target) -> Result<Vec<Kernel>, rutile_targets::Error> {
    target.check_tools()?;
    target.kernels()
}

fn details(target: &dyn Target) -> Vec<String> {
    let mut lines = vec![format!("offers {}", target.describe_offers())];
    match kernels(target) {
        Ok(mut kernels) => {
            kernels.sort_by_key(|kernel| (kernel.ring.n, kernel.ring.name));
            lines.extend(kernels.chunk_by(|a, b| a.ring == b.ring).map(|same_ring| {
                let names: Vec<String> = same_ring.iter().map(Kernel::name).collect();
                format!("{} kernels: {}", same_ring[0].ring, names.join(", "))
            }));
        }
        Err(error) => lines.push(error.to_string()),
    }
    lines.push(format!("measured by {}", target.method().name()));
    lines
}

fn as_json(target: &dyn Target) -> Value {
    let operations = target.offers().into_iter();
    let operations = operations.map(|(set, op)| json!({ "params": set.name(), "op": op.name() }));
    let kernels = kernels(target);
    let describe = |kernel: &Kernel| json!({ "params": kernel.ring.name, "op": kernel.name() });
    json!({
        "name": target.name(),
        "summary": target.summary(),
        "method": target.method().name(),
        "operations": operations.collect::<Value>(),
        "kernels": kernels.iter().flatten().map(describe).collect::<Value>(),
        "unavailable": kernels.as_ref().err().map(ToString::to_string),
    })
}
