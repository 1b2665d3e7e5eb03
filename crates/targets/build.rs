//! Embeds the sources of the OTBN firmware.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const ROOT: &str = "firmware/otbn";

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
    if repository.join(ROOT).exists() {
        list_sources(&repository, ROOT, &mut sources)?;
    }
    sources.sort();
    fs::write(out.join("sources.rs"), table("include_str", &sources))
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
        } else if name.ends_with(".s") || name.ends_with(".inc") {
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
