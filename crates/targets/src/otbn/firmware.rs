//! The firmware that the build script embedded, which is assembled when it is first needed unless
//! that script has done so.

use std::path::Path;

use rutile_asm::{Embedded, FileSystem};
use rutile_isa::{Machine, Program};

pub use super::assembly::ROOT;
use super::catalog::{Build, Recipe};
use crate::{Error, Settings};

/// The path and text of every built-in source. Paths start with [`ROOT`].
pub static SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// The name and ELF file of each image that the build script has assembled.
static IMAGES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/images.rs"));

/// The text of a built-in source. Paths are compared by their parts, as Windows joins those with `\`.
pub fn built_in_source(path: &Path) -> Option<&'static str> {
    let found = SOURCES.iter().find(|(name, _)| Path::new(name) == path);
    found.map(|(_, text)| *text)
}

/// Whether the source that a recipe starts from exists. A user's folder need not have them all.
pub(super) fn has_source(recipe: Recipe, settings: &Settings) -> bool {
    let folder = settings.firmware.as_ref();
    folder.is_none_or(|folder| folder.join(recipe.source()).is_file())
}

/// The program that a recipe gives, and the names among the settings' symbols that it does not read.
pub(super) fn program(
    build: &Build,
    recipe: Recipe,
    machine: &Machine,
    settings: &Settings,
) -> Result<(Program, Vec<String>), Error> {
    let defines = &settings.defines;
    let name = build.image_name(recipe);
    let is_stock =
        settings.firmware.is_none() && defines.is_empty() && *machine == build.stock_machine();
    if let Some((_, elf)) = IMAGES.iter().find(|image| is_stock && image.0 == name) {
        return Program::from_elf(elf, machine)
            .map(|program| (program, Vec::new()))
            .map_err(|error| Error::Firmware(format!("{name}: {error}")));
    }
    let assembly = match &settings.firmware {
        Some(folder) => build.assemble(recipe, machine, &FileSystem, folder, defines),
        None => build.assemble(
            recipe,
            machine,
            &Embedded(SOURCES),
            Path::new(ROOT),
            defines,
        ),
    };
    let failed = |error| Error::Firmware(format!("{error}\n\n{name} does not assemble"));
    let assembly = assembly.map_err(failed)?;
    Ok((assembly.program, assembly.unread))
}
