//! `rutile run --target polyunit`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use rutile_check::subject::definition;
use rutile_targets::polyunit::{Build, Program, SyntaxError, parse_polynomial};
use rutile_text::{grouped, printable};
use serde_json::{Map, json};

use crate::{Answer, files};

fn read<T>(path: &Path, parse: fn(&str) -> Result<T, SyntaxError>) -> Result<T> {
    let bytes = files::read(path, 1)?;
    let text = rutile_text::decode(&bytes);
    parse(&text).map_err(|error| {
        anyhow!(printable(&format!(
            "{}:{}: {}",
            path.display(),
            error.line,
            error.message
        )))
    })
}

pub fn run(paths: &[PathBuf], defsym: &[String], as_json: bool) -> Result<Answer> {
    let [path] = paths else {
        bail!("the polynomial unit takes one program, which names its own inputs");
    };
    let defines: Result<Vec<_>, _> = defsym.iter().map(|it| definition(it)).collect();
    let build = Build::with(&defines.map_err(anyhow::Error::msg)?)?;
    let program = read(path, Program::parse)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let input = |(_, name): &(u8, String)| read(&folder.join(name), parse_polynomial);
    let inputs = program
        .inputs
        .iter()
        .map(input)
        .collect::<Result<Vec<_>>>()?;

    let (outputs, cost) = program.run(build, &inputs)?;
    let transfer_cycles = cost.transfer_cycles.unwrap_or_default();
    let named = program
        .outputs
        .iter()
        .map(|slot| format!("p{slot}"))
        .zip(outputs);
    if as_json {
        let outputs: Map<_, _> = named.map(|(name, poly)| (name, json!(poly[..]))).collect();
        let modulus = build.modulus(program.prime);
        say!(
            "{}",
            json!({"cycles": cost.cycles, "transfer_cycles": transfer_cycles, "modulus": modulus, "outputs": outputs})
        )?;
        return Ok(Answer::Yes);
    }
    for (name, poly) in named {
        say!("# {name}")?;
        for row in poly.chunks(8) {
            say!(
                "{}",
                row.iter().map(|x| format!("{x:10}")).collect::<String>()
            )?;
        }
    }
    say!(
        "# {} cycles of the unit, and {} for transfers",
        grouped(cost.cycles),
        grouped(transfer_cycles)
    )?;
    Ok(Answer::Yes)
}
