//! The edges of OTBN-PQ's decoder, which random programs seldom meet.

use rutile_isa::{Kind, Op, Program};
use rutile_sim::{Config, Image, Simulator};
use rutile_targets::otbn::lockstep::Lockstep;

use crate::{assemble, subject};

/// Each instruction with each bit flipped, and with every number in place of a special register.
#[test]
fn words_beside_each_instruction_mean_the_same_on_both_sides() {
    let Some(subject) = subject("otbn-pq") else {
        return;
    };
    let machine = &subject.machine;
    let mut words = Vec::new();
    for row in &machine.instructions {
        if !matches!(row.op, Op::Pq(_)) {
            continue;
        }
        let (mut word, mut flags) = (row.pattern.bits, Vec::new());
        for field in row.fields() {
            if let Kind::Listed(entries) = field.kind {
                let low = field.mask().trailing_zeros();
                words.extend((0..1 << field.width()).map(|number| word | number << low));
                word |= field.encode(entries[0].1.into()).unwrap();
            } else if field.width() == 1 {
                flags.push(field.mask());
            }
        }
        words.extend((7..32).map(|bit| word ^ 1 << bit));
        for (index, first) in flags.iter().enumerate() {
            words.extend(flags[..index].iter().map(|second| word | first | second));
        }
    }

    // Legal words share a program, as far as the call stack allows. An illegal one ends its own.
    let is_legal = |&word: &u32| {
        machine
            .decode(word)
            .is_some_and(|it| it.conflict().is_none())
    };
    let (legal, illegal): (Vec<_>, Vec<_>) = words.into_iter().partition(is_legal);
    assert!(legal.len() > 500 && illegal.len() > 1000);
    let mut core = Lockstep::with_runner(&subject.runner).unwrap();
    let fill_call_stack = assemble(machine, "loopi 4, 1; li x1, 5").imem;
    let programs = legal.chunks(4).chain(illegal.chunks(1));
    for (seed, words) in (0..).zip(programs) {
        let program = Program {
            imem: [&fill_call_stack, words, &[0x73]].concat(),
            ..Program::default()
        };
        let config = Config {
            junk_registers: Some(seed),
            ..Config::default()
        };
        let mut simulator = Simulator::new(Image::new(machine, program).unwrap(), config);
        let stop = core.run(&mut simulator, 100, &mut ());
        let stop = stop.unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(stop.err_bits().0 == 0, is_legal(&words[0]), "{words:x?}");
    }
}
