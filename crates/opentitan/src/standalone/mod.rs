//! The output of OpenTitan's `standalone.py`.

mod statistics;
mod trace;

use rutile_sim::Simulator;

pub use self::statistics::Statistics;
pub use self::trace::Trace;
use crate::case::{Register, digits};

/// `--dump-regs`, which is also a valid `.exp` file.
pub fn register_dump(simulator: &Simulator) -> String {
    let line =
        |register: Register| format!(" {register:<3} = 0x{}\n", digits(&register.read(simulator)));
    Register::all().map(line).collect()
}

/// `--dump-dmem`: for each word, whether it has been written and then its four bytes.
pub fn dmem_dump(simulator: &Simulator) -> Vec<u8> {
    let dmem = simulator.dmem();
    let words = (0..).step_by(4).zip(dmem.bytes().as_chunks::<4>().0);
    words
        .flat_map(|(address, &[a, b, c, d])| [dmem.is_written(address).into(), a, b, c, d])
        .collect()
}
