//! `rutile asm`

use std::path::PathBuf;

use anyhow::Result;
use rutile_asm::Loaded;
use rutile_isa::Machine;

use crate::Answer;
use crate::destination::Guard;
use crate::program::SourceOptions;

/// Assemble and link OTBN sources into an ELF file
#[derive(clap::Args)]
pub struct Args {
    /// The sources, which share one namespace; `-` is standard input
    #[arg(value_name = "SOURCE", required_unless_present = "link")]
    sources: Vec<PathBuf>,
    /// Where to write the program
    #[arg(long, short, value_name = "ELF")]
    out: PathBuf,
    /// Say how much of each memory the program takes
    #[arg(long)]
    sizes: bool,
    #[command(flatten)]
    build: SourceOptions,
}

pub fn run(args: Args) -> Result<Answer> {
    let Loaded {
        machine,
        program,
        inputs,
    } = args.build.load_without_timings(&args.sources)?;
    let out = Guard::of_inputs(inputs).claim(&args.out)?;
    out.write(&program.to_elf(&machine))?;

    if args.sizes {
        let Machine { memories, .. } = machine;
        let scratchpad_bytes = memories.dmem_bytes - memories.host_dmem_bytes;
        let host_used = program.dmem.len().max(program.bss.end as usize);
        for (memory, used, size) in [
            ("IMEM", 4 * program.imem.len(), memories.imem_bytes),
            ("DMEM", host_used, memories.host_dmem_bytes),
            ("scratchpad", program.scratchpad.len(), scratchpad_bytes),
        ] {
            note!("{memory:<10} {used:>6} of {size:>5} bytes");
        }
    }
    Ok(Answer::Yes)
}
