//! Which firmware each OTBN machine gets. The build script reads this file too.

/// The firmware of one machine. Paths are relative to `firmware/otbn`.
#[derive(Debug)]
pub struct Build {
    /// The machine's name, which is also the target's.
    pub machine: &'static str,
    /// Where its includes are found, after the firmware's root: its kernels and its hash interface.
    pub folders: &'static [&'static str],
    /// The operations, each with a source in `scheme/`.
    pub operations: &'static [&'static str],
    /// Whether it runs round-3.1 Dilithium as well as ML-DSA.
    pub round3: bool,
    /// Its kernel benches.
    pub benches: &'static [Bench],
}

/// A program that holds kernels to be measured alone.
#[derive(Debug, PartialEq, Eq)]
pub struct Bench {
    /// Its source file.
    pub source: &'static str,
    /// The ring of its kernels.
    pub ring: &'static str,
    /// What tells them from the machine's usual ones.
    pub variant: Option<&'static str>,
}

const fn dilithium(source: &'static str, variant: Option<&'static str>) -> Bench {
    Bench {
        source,
        ring: "dilithium",
        variant,
    }
}

const VECTOR_BENCH: Bench = dilithium("kernels/vector/bench.s", None);
const KYBER_BENCH: Bench = Bench {
    source: "kernels/kyber/bench.s",
    ring: "kyber",
    variant: None,
};
const SIMD_BENCHES: &[Bench] = &[
    dilithium("kernels/otbn-simd/bench/ntt.s", None),
    dilithium("kernels/otbn-simd/bench/intt.s", None),
    dilithium("kernels/otbn-simd/bench/pointwise.s", None),
    KYBER_BENCH,
];

/// Every OTBN target, the default first.
pub const BUILDS: &[Build] = &[
    Build {
        machine: "otbn",
        folders: &["kernels/otbn", "kernels/vector", "hash/polled"],
        operations: &["keygen", "sign", "verify"],
        round3: false,
        benches: &[VECTOR_BENCH],
    },
    Build {
        machine: "otbn-v1",
        folders: &["kernels/otbn-base"],
        operations: &[],
        round3: false,
        benches: &[
            dilithium("kernels/otbn-v1/transforms.s", None),
            dilithium("kernels/otbn-v1/pointwise.s", None),
        ],
    },
    Build {
        machine: "otbn-base",
        folders: &[
            "kernels/otbn-base",
            "kernels/blocking",
            "kernels/vector",
            "hash/blocking",
        ],
        operations: &["keygen", "sign", "verify"],
        round3: true,
        benches: &[
            dilithium("kernels/otbn-base/bench/plantard.s", None),
            dilithium("kernels/otbn-base/bench/montgomery.s", Some("montgomery")),
            dilithium("kernels/otbn-base/bench/barrett.s", Some("barrett")),
        ],
    },
    Build {
        machine: "otbn-star",
        folders: &[
            "kernels/otbn-star",
            "kernels/blocking",
            "kernels/vector",
            "hash/blocking",
        ],
        operations: &["keygen", "sign", "verify"],
        round3: true,
        benches: &[VECTOR_BENCH, KYBER_BENCH],
    },
    Build {
        machine: "otbn-simd",
        folders: &["kernels/otbn-simd", "kernels/otbn", "kernels/vector"],
        operations: &[],
        round3: false,
        benches: SIMD_BENCHES,
    },
    Build {
        machine: "otbn-simd-lite",
        folders: &["kernels/otbn-simd-lite", "kernels/otbn", "kernels/vector"],
        operations: &[],
        round3: false,
        benches: SIMD_BENCHES,
    },
    Build {
        machine: "otbn-pq",
        folders: &["kernels/otbn-pq", "hash/pq"],
        operations: &["verify"],
        round3: true,
        benches: &[
            Bench {
                source: "kernels/otbn-pq/bench/dilithium.s",
                ring: "dilithium",
                variant: None,
            },
            Bench {
                source: "kernels/otbn-pq/bench/kyber.s",
                ring: "kyber",
                variant: None,
            },
            Bench {
                source: "kernels/otbn-pq/bench/falcon-512.s",
                ring: "falcon-512",
                variant: None,
            },
            Bench {
                source: "kernels/otbn-pq/bench/falcon-1024.s",
                ring: "falcon-1024",
                variant: None,
            },
        ],
    },
];

/// One image of a machine's firmware.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recipe {
    /// A whole operation.
    Operation {
        /// Its name.
        op: &'static str,
        /// The matrix's shape: 44, 65 or 87.
        shape: usize,
        /// Whether it is for round-3.1 Dilithium.
        round3: bool,
    },
    /// A kernel bench.
    Bench(&'static Bench),
}

impl Build {
    /// All its images.
    pub fn recipes(&self) -> Vec<Recipe> {
        let mut recipes = Vec::new();
        for round3 in [false, true]
            .into_iter()
            .filter(|&round3| self.round3 || !round3)
        {
            for shape in [44, 65, 87] {
                let recipe = |&op| Recipe::Operation { op, shape, round3 };
                recipes.extend(self.operations.iter().map(recipe));
            }
        }
        recipes.extend(self.benches.iter().map(Recipe::Bench));
        recipes
    }

    /// A name for one of its images that no other image has.
    pub fn image_name(&self, recipe: Recipe) -> String {
        let image = match recipe {
            Recipe::Operation {
                op,
                shape,
                round3: false,
            } => format!("{op}-{shape}"),
            Recipe::Operation {
                op,
                shape,
                round3: true,
            } => format!("{op}-{shape}-round3"),
            Recipe::Bench(bench) => {
                let file = bench.source.rsplit('/').next().unwrap_or_default();
                format!("{}-{}", bench.ring, file.trim_end_matches(".s"))
            }
        };
        format!("{}-{image}", self.machine)
    }
}

impl Recipe {
    /// The file to assemble.
    pub fn source(self) -> String {
        match self {
            Recipe::Operation { op, .. } => format!("scheme/{op}.s"),
            Recipe::Bench(bench) => bench.source.to_owned(),
        }
    }

    /// The symbols to assemble it with.
    pub fn defines(self) -> Vec<(String, i64)> {
        let (shape, round3) = match self {
            Recipe::Operation { shape, round3, .. } => (shape, round3),
            // Kernel files hold routines that depend on the set; a bench drops them.
            Recipe::Bench(_) => (44, false),
        };
        vec![
            ("PARAMS".to_owned(), shape as i64),
            ("ROUND3".to_owned(), round3.into()),
        ]
    }
}
