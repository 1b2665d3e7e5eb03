//! OTBN-PQ against its published encodings and against plain modular arithmetic.

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rutile_asm::Assembler;
use rutile_isa::{Machine, PqRegister, Program};
use rutile_sim::{Config, ErrBits, Image, Location, Simulator, Stop, Wide};

const PRIMES: [u32; 4] = [3329, 12289, 8_380_417, (1 << 31) - 1];

fn assemble(source: &str) -> Result<Program, String> {
    let machine = Machine::otbn_pq();
    let assembly = Assembler::new(&machine).assemble_text(source);
    assembly.map(|it| it.program).map_err(|it| it.to_string())
}

fn load(source: &str) -> Simulator {
    let program = assemble(&format!("{source}; ecall")).unwrap();
    let image = Image::new(&Machine::otbn_pq(), program).unwrap();
    Simulator::new(image, Config::default())
}

fn finish(mut simulator: Simulator) -> Simulator {
    assert_eq!(simulator.run(1000), Stop::Ecall);
    assert_eq!(simulator.elapsed(), simulator.instructions());
    simulator
}

fn set(simulator: &mut Simulator, name: &str, words: &[u32]) {
    let place = simulator.image().location(name).unwrap();
    let bytes: Vec<u8> = words.iter().flat_map(|it| it.to_le_bytes()).collect();
    simulator.write(place, &bytes).unwrap();
}

fn get(simulator: &Simulator, name: &str) -> [u32; 8] {
    let place = simulator.image().location(name).unwrap();
    simulator.peek(place).unwrap().0
}

fn run(source: &str, registers: &[(&str, &[u32])]) -> Simulator {
    let mut simulator = load(source);
    for (name, words) in registers {
        set(&mut simulator, name, words);
    }
    finish(simulator)
}

fn q_dash(q: u32) -> u32 {
    let newton = |x: u32, _| x.wrapping_mul(2u32.wrapping_sub(q.wrapping_mul(x)));
    (0..5).fold(1, newton).wrapping_neg()
}

/// a b / 2^32 mod q, by halving.
fn product(q: u32, a: u32, b: u32) -> u32 {
    let q = u64::from(q);
    let halve = |x: u64, _| (x + x % 2 * q) / 2;
    (0..32).fold(u64::from(a) * u64::from(b) % q, halve) as u32
}

#[test]
fn encodings_are_the_published_ones() {
    let direct = 6 << 28 | 4 << 25 | 5 << 20 | 3 << 15;
    let lanes = 2 << 28 | 1 << 25 | 5 << 20 | 3 << 15 | 3 << 12 | 1 << 7;
    let top = 1 << 31;
    #[rustfmt::skip]
    let cases: [(&str, u32); 27] = [
        ("pq.add w1.2, w3.4, w5.6",             direct | 2 << 12 | 1 << 7 | 0x43),
        ("pq.sub w1.2, w3.4, w5.6",             direct | 2 << 12 | 1 << 7 | 0x47),
        ("pq.mul w1.2, w3.4, w5.6",             direct | 2 << 12 | 1 << 7 | 0x4b),
        ("pq.ctbf w3.4, w5.6, 1",               direct | 1 << 14 | 0x53),
        ("pq.gsbf w3.4, w5.6, 0, 1, 1",         direct | 3 << 12 | 0x57),
        ("pq.add.ind 1, 0, 0, 0, 0",            top | 1 << 11 | 0x43),
        ("pq.sub.ind 0, 1, 0, 0, 0",            top | 1 << 10 | 0x47),
        ("pq.mul.ind 0, 0, 1, 0, 0",            top | 1 << 9 | 0x4b),
        ("pq.addi.ind -1, 0, 0, 0, 1, 0",       top | 0x7ff << 20 | 1 << 12 | 1 << 8 | 0x43),
        ("pq.subi.ind 1023, 0, 0, 0, 0, 1",     top | 0x3ff << 20 | 1 << 12 | 1 << 7 | 0x47),
        ("pq.scale.ind 0, 0, 0, 0, 1",          top | 1 << 12 | 1 << 7 | 0x4b),
        ("pq.ctbf.ind 0, 0, 0, 0, 1",           top | 1 << 7 | 0x53),
        ("pq.gsbf.ind 0, 0, 1, 1, 0, 1, 0, 1",  top | 5 << 12 | 3 << 8 | 0x57),
        ("pq.pqsrr w7, 9",                      9 << 20 | 7 << 7 | 0x5b),
        ("pq.pqsrw OMEGA, w7",                  top | 3 << 20 | 7 << 15 | 0x5b),
        ("pq.srr x7, rc7",                      0xa7 << 20 | 7 << 7 | 0x4f),
        ("pq.srw 0x80, x7",                     top | 0x80 << 20 | 7 << 15 | 0x4f),
        ("pq.pqsru 1, 0, 1, 0, 0, 1, 0",        6 << 29 | 1 << 27 | 5 << 12 | 0x5b),
        ("pq.pqsru 0, 1, 0, 1, 0, 0, 1, 1",     6 << 29 | 1 << 28 | 1 << 25 | 1 << 13 | 1 << 11 | 0x5b),
        ("pq.pqsru 0, 0, 0, 0, 1, 0, 0",        6 << 29 | 1 << 26 | 0x5b),
        ("pq.br x2, x3, 12",                    12 << 25 | 3 << 15 | 2 << 7 | 0x5f),
        ("pq.xor w1.3, w3.1, w5.2",             lanes | 0x17),
        ("pq.xorr w1.3, w3.1, w5.2, 1",         lanes | top | 1 << 14 | 0x17),
        ("pq.iota w1.3, w3.1, w5.2",            lanes | 0x1b),
        ("pq.ioata w1.3, w3.1, w5.2, 1",        lanes | 1 << 30 | 0x1b),
        ("pq.parity w3, w5",                    5 << 20 | 3 << 15 | 0x27),
        ("pq.chi w3, w5",                       5 << 20 | 3 << 15 | 1 << 12 | 0x27),
    ];
    for (source, word) in cases {
        assert_eq!(assemble(source).unwrap().imem, [word], "{source}");
    }
}

#[test]
fn unknown_registers_and_clashing_updates_are_refused() {
    for (source, message) in [
        ("pq.srw omega8, x2", "omega7"),
        ("pq.pqsrr w1, 10", "rc_idx"),
        ("pq.br x2, x3, 7", "8, 9, 10, 11, 12"),
        ("pq.add w1.8, w1.0, w1.0", "from 0 to 7"),
    ] {
        let error = assemble(source).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    for source in [
        "pq.add.ind 0, 0, 0, 1, 1",
        "pq.pqsru 0, 0, 1, 1, 0, 0, 0",
        "pq.pqsru 0, 0, 1, 0, 1, 0, 0",
        "pq.pqsru 0, 0, 0, 1, 1, 0, 0",
        ".word 0x90 << 20 | 0x4f",
    ] {
        let stop = load(source).run(10);
        let is_illegal = matches!(&stop, Stop::Fault(it) if it.bits() == ErrBits::ILLEGAL_INSN);
        assert!(is_illegal, "{source}: {stop:?}");
    }
}

#[test]
fn arithmetic_is_exact_for_every_modulus() {
    let direct = "pq.add w2.0, w0.1, w1.2; pq.sub w2.1, w0.1, w1.2; pq.mul w2.2, w0.1, w1.2
        bn.mov w3, w0; bn.mov w4, w1; pq.ctbf w3.1, w4.2
        bn.mov w5, w0; bn.mov w6, w1; pq.gsbf w5.1, w6.2";
    // idx0 walks through w8, and idx1 through w9.
    let indirect = "add sub mul ctbf gsbf scale"
        .split(' ')
        .map(|op| format!("pq.{op}.ind 0, 0, 0, 0, 1;"))
        .collect::<String>()
        + "pq.addi.ind -1024, 0, 0, 0, 0, 1; pq.subi.ind 1023, 0, 0, 0, 0, 1";
    let loaded = load(&format!("{direct}; {indirect}"));
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for q in PRIMES {
        let values = [
            0,
            1,
            q / 2,
            q - 1,
            random.next_u32() % q,
            random.next_u32() % q,
        ];
        for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
            let (zeta, scale) = (random.next_u32() % q, random.next_u32() % q);
            let mut simulator = loaded.clone();
            let special = [
                ("q", q),
                ("q_dash", q_dash(q)),
                ("zeta", zeta),
                ("const", scale),
            ];
            for (name, value) in special.into_iter().chain([("idx0", 64), ("idx1", 72)]) {
                set(&mut simulator, name, &[value]);
            }
            set(&mut simulator, "w0", &[7, a, 7]);
            set(&mut simulator, "w1", &[7, 7, b]);
            set(&mut simulator, "w8", &[a; 8]);
            set(&mut simulator, "w9", &[b; 8]);
            let done = finish(simulator);

            let (add, sub) = (|x, y| (x + y) % q, |x, y| (x + q - y) % q);
            let (sum, difference, mul) = (add(a, b), sub(a, b), product(q, a, b));
            let (t, gs) = (product(q, b, zeta), product(q, difference, zeta));
            assert_eq!(get(&done, "w2")[..4], [sum, difference, mul, 0]);
            assert_eq!(get(&done, "w3")[..3], [7, add(a, t), 7]);
            assert_eq!(get(&done, "w4")[..3], [7, 7, sub(a, t)]);
            assert_eq!([get(&done, "w5")[1], get(&done, "w6")[2]], [sum, gs]);
            let scaled = product(q, a, scale);
            let firsts = [
                sum,
                difference,
                mul,
                add(a, t),
                sum,
                scaled,
                sub(a, 1024),
                sub(a, 1023),
            ];
            assert_eq!(get(&done, "w8"), firsts);
            assert_eq!(get(&done, "w9"), [b, b, b, sub(a, t), gs, b, b, b]);
        }
    }
}

#[test]
fn updates_see_the_old_values() {
    let q = PRIMES[2];
    let state: [(&str, &[u32]); 11] = [
        ("q", &[q]),
        ("q_dash", &[q_dash(q)]),
        ("zeta", &[1000]),
        ("omega", &[10, 11, 12, 13, 14, 15, 16, 17]),
        ("psi", &[20, 21, 22, 23, 24, 25, 26, 27]),
        ("omega_idx", &[7]),
        ("psi_idx", &[2]),
        ("m", &[0x90]),
        ("j2", &[0x81]),
        ("j", &[0x03]),
        ("w0", &[0, 5]),
    ];
    let scalars = |simulator: &Simulator| {
        let names = [
            "zeta",
            "omega_idx",
            "psi_idx",
            "m",
            "j2",
            "j",
            "idx0",
            "idx1",
        ];
        names.map(|name| get(simulator, name)[0])
    };

    let done = run("pq.pqsru 1, 1, 1, 0, 0, 1, 1, 1, 1, 1, 1, 0", &state);
    let zeta = product(q, 1000, 17);
    assert_eq!(scalars(&done), [zeta, 0, 3, 0x48, 0x02, 4, 0xc0, 0x50]);
    assert_eq!(get(&done, "omega")[6..], [16, product(q, 17, 17)]);
    assert_eq!(get(&done, "psi")[1..4], [21, 17, 23]);

    let inverse = "li x2, 1; pq.srw mode, x2; pq.pqsru 1, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0, 1";
    assert_eq!(
        scalars(&run(inverse, &state)),
        [22, 7, 3, 0x20, 0x40, 3, 1, 1]
    );
    assert_eq!(
        scalars(&run("pq.pqsru 0, 0, 0, 1, 0, 0, 0", &state))[0],
        q - 1000
    );

    let done = run("pq.ctbf w0.0, w0.1, 1", &state);
    assert_eq!(get(&done, "w0")[0], product(q, 5, 1000));
    assert_eq!(scalars(&done)[0], zeta);
}

#[test]
fn both_numberings_reach_the_same_bits() {
    let narrow = [0x10, 0x20, 0x30, 0x47, 0x57, 0x60, 0x70, 0x80, 0xa7, 0xb0];
    let sizes = [32, 32, 32, 32, 32, 3, 3, 32, 32, 2, 8, 8, 8, 8, 8, 1, 3, 3];
    for (index, number) in narrow.into_iter().chain(0..8).enumerate() {
        let done = run(
            &format!("li x2, -1; pq.srw {number}, x2; pq.srr x3, {number}"),
            &[],
        );
        let ones = u32::MAX >> (32 - sizes[index]);
        let mut expected = Wide::ZERO;
        expected.0[if number > 7 { number % 8 } else { 0 }] = ones;
        assert_eq!(done.gpr(3), ones, "{number:#x}");
        for (other, register) in PqRegister::ALL.into_iter().enumerate() {
            let wanted = if other == index { expected } else { Wide::ZERO };
            assert_eq!(done.peek(Location::Pq(register)), Some(wanted));
        }
        if index < narrow.len() {
            let source = format!(
                "bn.not w0, w0; pq.pqsrw {index}, w0; pq.srr x3, {number}; pq.pqsrr w0, {index}"
            );
            let done = run(&source, &[]);
            assert_eq!(done.gpr(3), ones);
            assert_eq!(done.wdr(0).0[7], expected.0[7]);
        }
    }
}

#[test]
fn bit_reversal_keeps_the_upper_bits_and_uses_the_call_stack() {
    let source = "pq.br x3, x2, 8; pq.br x1, x2, 12; pq.srw q, x1";
    let done = run(source, &[("x2", &[0xabcd_e103])]);
    assert_eq!(
        [done.gpr(3), get(&done, "q")[0]],
        [0xabcd_e1c0, 0xabcd_ec08]
    );
    assert!(done.call_stack().is_empty());
}

#[test]
fn keccak_instructions_touch_only_their_lanes() {
    let mut simulator = load(
        "pq.xor w4.0, w0.1, w1.3; pq.xorr w4.1, w0.1, w1.3, 1, 1; pq.iota w4.2, w0.2, w0.2, 1
         bn.mov w2, w0; bn.mov w3, w1; pq.parity w0, w1; pq.chi w2, w3",
    );
    simulator.set_wdr(0, Wide::from_limbs([1, 2, 4, 8]));
    simulator.set_wdr(1, Wide::from_limbs([1 << 63, 9, 9, 1]));
    simulator.set_wdr(4, Wide::from_limbs([9; 4]));
    set(&mut simulator, "rc", &[0, 0, 0, 0, 0, 0, 0x10, 1]);
    for (name, value) in [("x", 4), ("y", 1), ("rc_idx", 3)] {
        set(&mut simulator, name, &[value]);
    }
    let done = finish(simulator);
    let top = 1 << 63;
    assert_eq!(done.wdr(4).limbs(), [3, 3 << 20, 0x1_0000_0014, 9]);
    assert_eq!(["x", "y", "rc_idx"].map(|it| get(&done, it)[0]), [0, 2, 0]);
    assert_eq!(done.wdr(0).limbs(), [top | 4, 9, 18, 5]);
    assert_eq!(done.wdr(1).limbs(), [10, 9, 9, 1]);
    assert_eq!(done.wdr(2).limbs(), [5, 10, top | 4, 9]);
    assert_eq!(done.wdr(3).limbs(), [top | 2, 9, 9, 1]);
}
