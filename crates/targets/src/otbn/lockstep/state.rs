//! The architectural state in the layout of `rtl/otbn/dv/otbn_tb.sv`: an array of 256-bit slots.

use std::array::from_fn;

use rutile_isa::PqRegister;
use rutile_sim::{Location, Simulator, Wide};

const MOD: usize = 32;
const ACC: usize = 33;
const GPRS: usize = 34;
const CALL_STACK: usize = 38;
const CONTROL: usize = 39;
/// Only OTBN-PQ reports these: a slot for each table, and a word for each other register.
const PQ_TABLES: usize = 40;
const PQ_WORDS: usize = 43;
const SLOTS: usize = 45;

const CONTROL_WORDS: [&str; 6] = [
    "flags",
    "call stack depth",
    "loop depth",
    "loop's first address",
    "loop's last address",
    "loop's remaining count",
];

/// Everything that an instruction can change, apart from the PC, DMEM and the peripherals.
pub(super) struct State(pub [Wide; SLOTS]);

impl State {
    pub const ZERO: Self = Self([Wide::ZERO; SLOTS]);

    pub fn capture(&mut self, simulator: &mut Simulator) {
        let slots = &mut self.0;
        for (register, slot) in (0..32).zip(&mut *slots) {
            *slot = simulator.wdr(register);
        }
        slots[MOD] = simulator.modulus();
        slots[ACC] = simulator.settled_acc();
        for register in 2..32 {
            slots[GPRS + register / 8].0[register % 8] = simulator.gpr(register as u8);
        }
        let (calls, loops) = (simulator.call_stack(), simulator.loop_stack());
        slots[CALL_STACK] = Wide(from_fn(|entry| calls.get(entry).copied().unwrap_or(0)));
        let inner = loops.last().copied().unwrap_or_default();
        slots[CONTROL].0[..CONTROL_WORDS.len()].copy_from_slice(&[
            simulator.flags().into(),
            calls.len() as u32,
            loops.len() as u32,
            inner.first,
            inner.last,
            inner.remaining,
        ]);
        for (register, slot, word) in pq_places() {
            let value = simulator.peek(Location::Pq(register)).unwrap_or_default();
            match word {
                Some(word) => slots[slot].0[word] = value.0[0],
                None => slots[slot] = value,
            }
        }
    }

    pub fn equals(&self, other: &Self) -> bool {
        bytemuck::cast_slice::<_, u8>(&self.0) == bytemuck::cast_slice::<_, u8>(&other.0)
    }

    /// Each register's name and value.
    pub fn registers(&self) -> impl Iterator<Item = (String, String)> {
        let wide = |name, slot: usize| (name, format!("{:#x}", self.0[slot]));
        let word = |name, slot: usize, word: usize| (name, format!("{:#x}", self.0[slot].0[word]));
        let wdrs = (0..32).map(move |register| wide(format!("w{register}"), register));
        let gprs = (2..32).map(move |x| word(format!("x{x}"), GPRS + x / 8, x % 8));
        let calls = (0..8).map(move |entry| word(format!("call stack {entry}"), CALL_STACK, entry));
        let pq = pq_places().map(move |(register, slot, index)| match index {
            Some(index) => word(register.name().into(), slot, index),
            None => wide(register.name().into(), slot),
        });
        let control = CONTROL_WORDS.iter().enumerate();
        wdrs.chain([wide("MOD".into(), MOD), wide("ACC".into(), ACC)])
            .chain(gprs)
            .chain(calls)
            .chain(pq)
            .chain(control.map(move |(index, &name)| word(name.into(), CONTROL, index)))
    }
}

/// Each special register of OTBN-PQ, its slot and, unless it fills that, its word.
fn pq_places() -> impl Iterator<Item = (PqRegister, usize, Option<usize>)> {
    let (mut tables, mut words) = (0, 0);
    PqRegister::ALL.into_iter().map(move |register| {
        if register.bits() > 32 {
            tables += 1;
            return (register, PQ_TABLES + tables - 1, None);
        }
        words += 1;
        (register, PQ_WORDS + (words - 1) / 8, Some((words - 1) % 8))
    })
}
