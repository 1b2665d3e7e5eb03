//! `budgets.txt`: how much each target is tested, and what it may cost.

use std::sync::Mutex;
use std::{env, fs};

use rutile_bench::results::Row;
use rutile_schemes::ParamSet;
use rutile_targets::{Op, Settings, Target};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/budgets.txt");

/// A target under test.
pub struct Plan {
    pub target: Box<dyn Target>,
    /// Its heading and rows, as they stand in the file.
    section: String,
}

/// The registered targets, or those that `$TARGETS` names.
pub fn plans() -> Vec<Plan> {
    let file = fs::read_to_string(PATH).unwrap();
    let named = env::var("TARGETS").unwrap_or_default();
    let targets = match &*named {
        "" => rutile_targets::all(),
        _ => named.split(',').map(open).collect(),
    };
    let plan = |target: Box<dyn Target>| {
        let heading = format!("[{}]", target.name());
        let section = file.split("\n\n").find(|it| it.starts_with(&heading));
        let section = section.unwrap_or_else(|| panic!("budgets.txt has no {heading}"));
        Plan {
            target,
            section: section.trim_end().to_owned(),
        }
    };
    targets.into_iter().map(plan).collect()
}

fn open(name: &str) -> Box<dyn Target> {
    rutile_targets::open(name, &Settings::default()).unwrap()
}

impl Plan {
    fn heading(&self) -> &str {
        self.section.lines().next().unwrap()
    }

    fn option(&self, name: &str) -> Option<&str> {
        let mut words = self.heading().split_whitespace();
        words.find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }

    pub fn runs(&self) -> u64 {
        self.option("runs").unwrap().parse().unwrap()
    }

    pub fn operations(&self) -> Vec<(ParamSet, Op)> {
        let mut operations = self.target.offers();
        if let Some(names) = self.option("params") {
            let sets: Vec<ParamSet> = names.split(',').map(|it| it.parse().unwrap()).collect();
            operations.retain(|(set, _)| sets.contains(set));
        }
        operations
    }

    pub fn vectors(&self) -> &str {
        self.option("vectors").unwrap()
    }

    /// The ways in which a row breaks its budget.
    pub fn overruns(&self, row: &Row) -> Vec<String> {
        let name = format!("{} {} {}", row.target, row.params, row.op);
        let mut rows = self
            .section
            .lines()
            .map(|line| line.split_whitespace().collect::<Vec<_>>());
        let Some(limits) = rows.find(|cells| cells[..2] == [&row.params, &row.op]) else {
            return vec![format!("{name} has no budget")];
        };
        let limits = limits[2..].iter().map(|cell| cell.parse::<u64>().unwrap());
        let overrun = |((what, cost, capacity), limit): ((&str, u64, u64), u64)| {
            if cost > limit {
                return Some(format!("{name} takes {cost} {what}, above {limit}"));
            }
            let is_idle = limit >= capacity && cost < limit;
            is_idle.then(|| format!("{name} cannot break its budget of {limit} {what}"))
        };
        let figures = self.costs(row).into_iter().zip(limits);
        figures.filter_map(overrun).collect()
    }

    /// What a row takes of each resource, and how much of it an OTBN has.
    fn costs(&self, row: &Row) -> [(&'static str, u64, u64); 3] {
        let [imem, dmem] = self.target.otbn().map_or([u64::MAX; 2], |otbn| {
            let memories = otbn.machine().memories;
            [memories.imem_bytes, memories.dmem_bytes].map(u64::from)
        });
        [
            ("cycles", row.cycles.mean.ceil() as u64, u64::MAX),
            ("code bytes", row.code_bytes, imem),
            ("RAM bytes", row.ram_bytes, dmem),
        ]
    }

    /// Sets its budgets a fiftieth above these rows, which leaves room for a small fix, but at most
    /// halfway to the end of a memory.
    pub fn rewrite(&self, rows: &[Row]) {
        let budget =
            |(_, cost, capacity): (_, u64, u64)| cost + u64::min(cost / 50, (capacity - cost) / 2);
        let mut section = self.heading().to_owned();
        for row in rows {
            let [cycles, code, ram] = self.costs(row).map(budget);
            let (params, op) = (&row.params, &row.op);
            section += &format!("\n{params:12} {op:22} {cycles:10} {code:7} {ram:7}");
        }
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap();
        let file = fs::read_to_string(PATH).unwrap();
        fs::write(PATH, file.replacen(&self.section, &section, 1)).unwrap();
    }
}
