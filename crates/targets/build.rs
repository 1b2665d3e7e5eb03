//! Assembles the default target's images ahead of time: assembling one takes far longer than running it.

#[path = "src/otbn/assembly.rs"]
mod assembly;
#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/otbn/catalog.rs"]
mod catalog;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use rutile_asm::FileSystem;

use crate::assembly::ROOT;

fn main() -> Result<(), Box<dyn Error>> {
    // This also recompiles the library, whose `include_dir!` would miss a new file.
    println!("cargo::rerun-if-changed=../../{ROOT}");
    env::set_current_dir("../..")?;
    let (root, images) = (
        Path::new(ROOT),
        Path::new(&env::var("OUT_DIR")?).join("images"),
    );
    if images.exists() {
        fs::remove_dir_all(&images)?;
    }
    fs::create_dir(&images)?;

    let build = &catalog::parse(&fs::read_to_string(root.join(catalog::FILE))?)?[0];
    let machine = build.stock_machine();
    for recipe in &build.recipes {
        // One that does not assemble is left out, so that its error is reported when it is needed.
        if let Ok(assembly) = build.assemble(recipe, &machine, &FileSystem, root, &[]) {
            let path = images.join(build.image_name(recipe));
            fs::write(path, assembly.program.to_elf(&machine))?;
        }
    }
    Ok(())
}
