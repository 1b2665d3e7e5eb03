//! How a recipe is assembled, by the build script and at run time alike.

use std::path::Path;

use rutile_asm::{Assembler, Assembly, Error, Loader};
use rutile_isa::Machine;

use super::catalog::{Build, Recipe, Symbols};

/// The firmware's folder in the repository, which starts the name of every built-in source.
pub const ROOT: &str = "firmware/otbn";

impl Build {
    /// Its machine, as described by `rutile-isa`.
    pub fn stock_machine(&self) -> Machine {
        Machine::named(&self.machine).expect("a build is checked when it is read")
    }

    /// Assembles one of its images from the sources under `root`. Of two values for a symbol, the one
    /// in `defines` wins, then the recipe's.
    pub fn assemble(
        &self,
        recipe: &Recipe,
        machine: &Machine,
        loader: &dyn Loader,
        root: &Path,
        defines: &[(String, i64)],
    ) -> Result<Assembly, Error> {
        let mut assembler = Assembler::new(machine)
            .loader(loader)
            .gc_sections(true)
            .include_dir(root);
        for folder in &self.folders {
            assembler = assembler.include_dir(root.join(folder));
        }
        let mut symbols =
            Symbols::from([("DMEM_BYTES".to_owned(), machine.memories.dmem_bytes.into())]);
        symbols.extend(self.defines.clone());
        symbols.extend(recipe.defines.clone());
        symbols.extend(defines.iter().cloned());
        for (name, value) in symbols {
            assembler = assembler.define(name, value);
        }
        assembler.assemble(&[root.join(&recipe.source)])
    }
}
