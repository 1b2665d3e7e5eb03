//! `builds.toml`, which says what firmware each OTBN target has. The build script uses this module too.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;

/// Its name in the firmware's folder, to which all paths here are relative.
pub const FILE: &str = "builds.toml";

/// Symbols for the assembler.
pub type Symbols = BTreeMap<String, i64>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalog {
    #[serde(default)]
    sets: BTreeMap<String, Symbols>,
    #[serde(default)]
    build: Vec<Build>,
}

/// A firmware for a machine.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// The target's name.
    pub name: String,
    /// The machine's name.
    pub machine: String,
    /// What the target is, if the machine's summary does not say enough.
    pub summary: Option<String>,
    /// Whether it keeps its secrets in shares.
    #[serde(default)]
    pub masked: bool,
    /// Where its hooks are found. An earlier folder wins.
    #[serde(default)]
    pub folders: Vec<String>,
    /// Symbols for all its images.
    #[serde(default)]
    pub defines: Symbols,
    #[serde(default, rename = "scheme")]
    schemes: Vec<Scheme>,
    #[serde(default)]
    benches: Vec<Bench>,
    /// Its images: each set's operations, and then the benches. The firmware's hash follows this order.
    #[serde(skip)]
    pub recipes: Vec<Recipe>,
}

/// Each operation has a source of its own name in the folder, and an image for each set.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Scheme {
    folder: String,
    sets: Vec<String>,
    operations: Vec<String>,
}

/// A program that holds kernels to be measured alone.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bench {
    source: String,
    /// The ring of its kernels.
    pub ring: String,
    /// What tells them from the target's usual ones.
    pub variant: Option<String>,
}

/// How one image is made.
#[derive(Debug)]
pub struct Recipe {
    /// The file to assemble.
    pub source: String,
    /// The symbols that select its parameter set.
    pub defines: Symbols,
    /// What the image is for.
    pub purpose: Purpose,
}

/// What an image is for.
#[derive(Debug)]
pub enum Purpose {
    /// A whole operation.
    Operation {
        /// The parameter set's name.
        set: String,
        /// The operation's name.
        op: String,
    },
    /// Single kernels.
    Bench(Bench),
}

/// The builds that a text lists: at least one, and the default first.
pub fn parse(text: &str) -> Result<Vec<Build>, String> {
    let Catalog { sets, mut build } = toml::from_str(text).map_err(|error| error.to_string())?;
    let mut names = HashSet::new();
    for build in &mut build {
        let name = &build.name;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_plain) {
            return Err(format!(
                "the name {name:?} must be a letter, and then letters, digits, `-` or `_`"
            ));
        }
        if !names.insert(name.to_ascii_lowercase()) {
            return Err(format!("two builds are called {name}"));
        }
        build.recipes = (build.expand(&sets)).map_err(|why| format!("build {name}: {why}"))?;
    }
    if build.is_empty() {
        return Err("it has no [[build]]".to_owned());
    }
    Ok(build)
}

impl Build {
    fn expand(&self, sets: &BTreeMap<String, Symbols>) -> Result<Vec<Recipe>, String> {
        let (mut recipes, mut seen) = (Vec::new(), HashSet::new());
        for scheme in &self.schemes {
            for set in &scheme.sets {
                let defines = sets
                    .get(set)
                    .ok_or_else(|| format!("[sets] has no {set:?}"))?;
                for op in &scheme.operations {
                    if !seen.insert((set, op)) {
                        return Err(format!("it lists {set} {op} twice"));
                    }
                    recipes.push(Recipe {
                        source: format!("{}/{op}.s", scheme.folder),
                        defines: defines.clone(),
                        purpose: Purpose::Operation {
                            set: set.clone(),
                            op: op.clone(),
                        },
                    });
                }
            }
        }
        recipes.extend(self.benches.iter().map(|bench| Recipe {
            source: bench.source.clone(),
            defines: Symbols::new(),
            purpose: Purpose::Bench(bench.clone()),
        }));
        if recipes.is_empty() {
            return Err("it has no operation and no bench".to_owned());
        }
        Ok(recipes)
    }

    /// A name for one of its images, which is fit for a file.
    pub fn image_name(&self, recipe: &Recipe) -> String {
        match &recipe.purpose {
            Purpose::Operation { set, op } => format!("{}-{set}-{op}", self.name),
            Purpose::Bench(_) => format!("{}-{}", self.name, recipe.source.replace('/', "-")),
        }
    }
}
