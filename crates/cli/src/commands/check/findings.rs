//! What `check` has found in one or more images, as text and as JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rutile_isa::Memory;
use rutile_sim::{Image, Leak, Residue, Trail, Uses};
use serde_json::{Value, json};

use crate::table::{Table, counted, grouped};

/// What the runs of one image showed.
pub struct Observed<'a> {
    pub name: String,
    pub image: &'a Image,
    pub runs: u64,
    pub cycles: u64,
    pub executed: &'a [bool],
    pub uses: &'a [Uses],
    pub leaks: &'a [Leak],
    pub residue: &'a [Residue],
}

struct Summary {
    name: String,
    runs: u64,
    cycles: u64,
    instructions: usize,
    /// The stretches that no run reached: where each starts, and its instructions.
    unreached: Vec<(String, usize)>,
    leaks: Vec<Finding>,
    residue: Vec<Finding>,
}

struct Finding {
    text: String,
    json: Value,
}

#[derive(Default)]
pub struct Findings {
    /// Whether secrets left in DMEM were looked for.
    pub checked_wipe: bool,
    /// The reasons that may be given for a declassification and their meanings; `None` allows any.
    reasons: Option<&'static [(&'static str, &'static str)]>,
    /// What else makes the answer no.
    pub objections: Vec<String>,
    images: Vec<Summary>,
    /// By reason and line.
    declassifications: BTreeMap<(String, String), Uses>,
    /// The source lines with an instruction that ran.
    reached_lines: BTreeSet<String>,
    /// Those with one that should have, and did not.
    missed_lines: BTreeSet<String>,
}

impl Summary {
    fn reached(&self) -> usize {
        self.instructions
            - self
                .unreached
                .iter()
                .map(|stretch| stretch.1)
                .sum::<usize>()
    }
}

impl Findings {
    pub fn of_firmware(reasons: &'static [(&'static str, &'static str)]) -> Self {
        Self {
            checked_wipe: true,
            reasons: Some(reasons),
            ..Self::default()
        }
    }

    /// Objects to each line that ran in no image. A routine may have parts that only some need.
    pub fn require_coverage(&mut self) {
        let unreached = self.missed_lines.difference(&self.reached_lines);
        let objection = |line| format!("{line}: no input reached this line in any image");
        self.objections.extend(unreached.map(objection));
    }

    pub fn add(&mut self, observed: Observed) {
        let Observed { image, .. } = observed;
        let program = image.program();
        for (directive, uses) in program.declassifications.iter().zip(observed.uses) {
            let key = (
                directive.reason.clone(),
                program.source_map.describe(directive.origin),
            );
            if self.reasons.is_some()
                && self.meaning(&key.0).is_none()
                && !self.declassifications.contains_key(&key)
            {
                self.objections.push(format!(
                    "{}: `{}` is not a reason for which the firmware may declassify",
                    key.1, key.0
                ));
            }
            let sum = self.declassifications.entry(key).or_default();
            sum.passed += uses.passed;
            sum.effective += uses.effective;
        }

        // Only a hash engine can be made to give the output that a sampler's rare paths need.
        let must_run = image.machine().kmac.is_some();
        for (&ran, address) in observed.executed.iter().zip((0..).step_by(4)) {
            if ran {
                self.reached_lines.extend(expanded_line(image, address));
            } else if must_run {
                self.missed_lines.extend(expanded_line(image, address));
            }
        }
        let (mut unreached, mut address) = (Vec::new(), 0);
        for stretch in observed.executed.chunk_by(|a, b| a == b) {
            if !stretch[0] {
                let line = expanded_line(image, address).map(|line| format!(", {line}"));
                unreached.push((
                    image.describe(Memory::Imem, address) + &line.unwrap_or_default(),
                    stretch.len(),
                ));
            }
            address += 4 * stretch.len() as u32;
        }

        let steps = |trail: &Trail| {
            let step = |&pc: &u32| json!({ "pc": pc, "source": image.source_line(pc) });
            trail.steps.iter().map(step).collect::<Value>()
        };
        let leak = |leak: &Leak| Finding {
            text: image.explain_leak(leak),
            json: json!({
                "kind": leak.steering.name(), "pc": leak.pc, "source": image.source_line(leak.pc),
                "place": image.name_of(leak.location), "times": leak.times,
                "secret": leak.trail.secret, "trail": steps(&leak.trail),
            }),
        };
        let residue = |residue: &Residue| Finding {
            text: image.explain_residue(residue),
            json: json!({
                "address": residue.range.start, "bytes": residue.range.len(),
                "symbol": image.symbolic(Memory::Dmem, residue.range.start),
                "secret": residue.trail.secret, "trail": steps(&residue.trail),
            }),
        };
        self.images.push(Summary {
            name: observed.name,
            runs: observed.runs,
            cycles: observed.cycles,
            instructions: observed.executed.len(),
            unreached,
            leaks: observed.leaks.iter().map(leak).collect(),
            residue: observed.residue.iter().map(residue).collect(),
        });
    }

    fn meaning(&self, reason: &str) -> Option<&'static str> {
        Some(self.reasons?.iter().find(|known| known.0 == reason)?.1)
    }

    fn count(&self, each: impl Fn(&Summary) -> usize) -> u64 {
        self.images.iter().map(each).sum::<usize>() as u64
    }

    pub fn is_clean(&self) -> bool {
        self.objections.is_empty() && self.count(|it| it.leaks.len() + it.residue.len()) == 0
    }

    pub fn json(&self) -> Value {
        let list =
            |findings: &[Finding]| findings.iter().map(|it| it.json.clone()).collect::<Value>();
        let image = |it: &Summary| {
            let stretch = |(start, length): &(String, usize)| json!({ "start": start, "instructions": length });
            json!({
                "name": it.name, "runs": it.runs, "cycles": it.cycles,
                "instructions": it.instructions, "reached": it.reached(),
                "unreached": it.unreached.iter().map(stretch).collect::<Value>(),
                "leaks": list(&it.leaks), "residue": self.checked_wipe.then(|| list(&it.residue)),
            })
        };
        let declassification = |((reason, source), uses): (&(String, String), &Uses)| {
            json!({
                "reason": reason, "source": source,
                "passed": uses.passed, "effective": uses.effective,
            })
        };
        json!({
            "clean": self.is_clean(),
            "images": self.images.iter().map(image).collect::<Value>(),
            "declassifications": self.declassifications.iter().map(declassification).collect::<Value>(),
            "objections": self.objections,
        })
    }

    fn image_table(&self) -> Table {
        let mut table = Table::new(
            1,
            [
                "image",
                "runs",
                "cycles",
                "instructions",
                "reached",
                "leaks",
            ],
        );
        for it in &self.images {
            let counts = [
                it.runs,
                it.cycles,
                it.instructions as u64,
                it.reached() as u64,
                it.leaks.len() as u64,
            ];
            table.push([it.name.clone()].into_iter().chain(counts.map(grouped)));
        }
        table
    }

    fn declassification_table(&self) -> Table {
        let mut table = Table::new(2, ["declassified", "at", "passed", "with a secret"]);
        for ((reason, line), uses) in &self.declassifications {
            let reason = self
                .meaning(reason)
                .map_or(reason.clone(), |meaning| format!("{reason}: {meaning}"));
            table.push([
                reason,
                line.clone(),
                grouped(uses.passed),
                grouped(uses.effective),
            ]);
        }
        table
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let heading = |kind, it: &Summary| match self.images.len() {
            1 => format!("{kind}:"),
            _ => format!("{kind} in {}:", it.name),
        };
        for it in &self.images {
            for (kind, findings) in [("leak", &it.leaks), ("residue", &it.residue)] {
                for finding in findings {
                    writeln!(f, "{} {}\n", heading(kind, it), finding.text)?;
                }
            }
        }
        writeln!(f, "{}\n", self.image_table())?;
        if !self.declassifications.is_empty() {
            writeln!(f, "{}\n", self.declassification_table())?;
        }
        for it in &self.images {
            for (start, length) in &it.unreached {
                writeln!(
                    f,
                    "{} {} from {start}",
                    heading("not reached", it),
                    counted(*length as u64, "instruction")
                )?;
            }
        }
        for objection in &self.objections {
            writeln!(f, "error: {objection}")?;
        }
        write!(f, "{}", counted(self.count(|it| it.leaks.len()), "leak"))?;
        if self.checked_wipe {
            write!(
                f,
                ", {} left in DMEM",
                counted(self.count(|it| it.residue.len()), "secret")
            )?;
        }
        Ok(())
    }
}

/// An instruction's line, with the macro calls that tell it from other expansions of that line.
fn expanded_line(image: &Image, address: u32) -> Option<String> {
    let map = &image.program().source_map;
    let origin = map.origin(address)?;
    let calls = map
        .macro_chain(origin)
        .map(|it| format!(" from {}", map.describe(it.call)));
    Some(map.describe(origin) + &calls.collect::<String>())
}
