//! The configurations of the core, as `rtl/otbn/cores.toml` lists them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use rutile_isa::{Machine, Op, Row, SimdOp};
use serde::Deserialize;

use super::as_built;
use crate::{Error, runner};

/// A configuration of the core.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Configuration {
    /// Also the name of its machine, and of its runner.
    #[serde(skip)]
    pub name: String,
    variant: u32,
    narrows: Option<String>,
    alu_lanes: Vec<u8>,
    transpose_lanes: Vec<u8>,
    mac_lanes: Vec<u8>,
}

/// Every configuration of the core.
pub fn configurations() -> &'static [Configuration] {
    static ALL: LazyLock<Vec<Configuration>> = LazyLock::new(|| {
        let text = include_str!("../../../../../rtl/otbn/cores.toml");
        let listed: BTreeMap<_, _> = toml::from_str(text).expect("cores.toml is well formed");
        let named = |(name, rest)| Configuration { name, ..rest };
        let mut all: Vec<_> = listed.into_iter().map(named).collect();
        all.sort_by_key(|it| it.variant);
        all
    });
    &ALL
}

/// The simulator's machines that exist as RTL. `make tools` builds a runner for each.
pub fn machines() -> Vec<&'static str> {
    let whole = configurations().iter().filter(|it| it.narrows.is_none());
    whole.map(|it| it.name.as_str()).collect()
}

impl Configuration {
    /// The simulator's description of what the RTL does.
    pub fn machine(&'static self) -> Machine {
        let stock = Machine::named(self.narrows.as_ref().unwrap_or(&self.name));
        let mut machine = as_built(&stock.expect("cores.toml names only machines that exist"));
        if self.narrows.is_some() {
            let rows = machine.instructions.iter();
            machine.instructions = rows.flat_map(|row| self.narrowed(row)).collect();
            machine.name = &self.name;
        }
        machine
    }

    /// Its Verilated runner.
    pub fn runner(&'static self) -> Result<PathBuf, Error> {
        let command = match self.narrows {
            Some(_) => "make rtl-campaign",
            None => "make tools",
        };
        runner::tool(&self.name, &format!("rtl/{}", self.name), command)
    }

    /// A row for each of an instruction's lane widths that the core has.
    fn narrowed(&self, row: &Row) -> Vec<Row> {
        use SimdOp::*;
        let (Op::Simd(op), Some(lanes)) = (row.op, row.suffix) else {
            return vec![*row];
        };
        let widths = match op {
            Add | Sub | AddMod | SubMod | Shift => &self.alu_lanes,
            InterleaveEven | InterleaveOdd => &self.transpose_lanes,
            _ => &self.mac_lanes,
        };
        let fix_width = |bits| {
            let mut row = *row;
            row.pattern.mask |= lanes.mask();
            row.pattern.bits |= bits;
            row
        };
        let codes = widths
            .iter()
            .filter_map(|&width| lanes.encode(width.into()).ok());
        codes.map(fix_width).collect()
    }
}
