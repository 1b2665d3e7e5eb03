//! Embeds the sources of the OTBN firmware, and the default target's images ready to load: assembling
//! one takes far longer than running it.

#[path = "src/otbn/assembly.rs"]
mod assembly;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/otbn/catalog.rs"]
mod catalog;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use rutile_asm::Embedded;

use crate::assembly::ROOT;

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let (repository, out) = (
        variable("CARGO_MANIFEST_DIR").join("../.."),
        variable("OUT_DIR"),
    );
    println!(
        "cargo::rerun-if-changed={}",
        repository.join(ROOT).display()
    );

    let mut sources = Vec::new();
    list_sources(&repository, ROOT, &mut sources)?;
    sources.sort();
    fs::write(out.join("sources.rs"), table("include_str", &sources))?;
    let images = assemble(&sources, &out)?;
    fs::write(out.join("images.rs"), table("include_bytes", &images))
}

/// Writes the default target's images as ELF files. One that does not assemble is left out, so that
/// its error is reported when it is needed.
fn assemble(sources: &[(String, PathBuf)], out: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let texts = sources.iter().map(|(_, path)| fs::read_to_string(path));
    let texts = texts.collect::<io::Result<Vec<_>>>()?;
    let names = sources.iter().map(|(name, _)| name.as_str());
    let files: Vec<_> = names.zip(texts.iter().map(String::as_str)).collect();

    let (build, mut images) = (&catalog::BUILDS[0], Vec::new());
    let machine = build.stock_machine();
    for recipe in build.recipes() {
        if let Ok(assembly) =
            build.assemble(recipe, &machine, &Embedded(&files), Path::new(ROOT), &[])
        {
            let name = build.image_name(recipe);
            let path = out.join(format!("{name}.elf"));
            fs::write(&path, assembly.program.to_elf(&machine))?;
            images.push((name, path));
        }
    }
    Ok(images)
}

/// Adds the name and path of each assembly file under a folder of the repository.
fn list_sources(
    repository: &Path,
    folder: &str,
    sources: &mut Vec<(String, PathBuf)>,
) -> io::Result<()> {
    for entry in fs::read_dir(repository.join(folder))? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list_sources(repository, &name, sources)?;
        } else if name.ends_with(".s") {
            sources.push((name, entry.path()));
        }
    }
    Ok(())
}

/// A Rust expression that pairs each name with its file's contents.
fn table(include: &str, files: &[(String, PathBuf)]) -> String {
    let mut text = String::new();
    for (name, path) in files {
        writeln!(text, "({name:?}, {include}!({path:?})),").expect("a string takes any text");
    }
    format!("&[\n{text}]")
}
