//! The vector instructions of the research designs, against a lane-by-lane model on unbounded
//! integers, and their encodings against the papers' figures.

use num_bigint::{BigInt, Sign};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rutile_isa::{Machine, Op};
use rutile_sim::{Config, ErrBits, Simulator, Stop, Wide};
use rutile_testkit::programs::image_for;

const TRIALS: usize = 60;
const WIDTHS: [(&str, usize); 4] = [("16h", 16), ("8s", 32), ("4d", 64), ("2q", 128)];

type Lanes = Vec<BigInt>;

fn power(bits: usize) -> BigInt {
    BigInt::from(1) << bits
}

fn modulo(value: BigInt, modulus: &BigInt) -> BigInt {
    (value % modulus + modulus) % modulus
}

fn split(value: Wide, bits: usize, signed: bool) -> Lanes {
    let lane = |bytes: &[u8]| match signed {
        true => BigInt::from_signed_bytes_le(bytes),
        false => BigInt::from_bytes_le(Sign::Plus, bytes),
    };
    value.bytes().chunks(bits / 8).map(lane).collect()
}

fn join(lanes: Lanes, bits: usize) -> Wide {
    let lane =
        |value| (modulo(value, &power(bits)) + power(bits)).to_bytes_le().1[..bits / 8].to_vec();
    let bytes: Vec<u8> = lanes.into_iter().flat_map(lane).collect();
    Wide::from_bytes(bytes.try_into().unwrap())
}

/// Random lanes, half of them next to a value at which something changes.
fn draw(random: &mut TestRng, bits: usize, q: &BigInt) -> Wide {
    let corners = [0.into(), q / 2, -q / 2, q.clone(), power(bits - 1)];
    let lane = |_| match random.next_u32() as usize % 10 {
        corner @ 0..5 => &corners[corner] + random.next_u32() % 3 - 1,
        _ => (BigInt::from(random.next_u64()) << 64) + random.next_u64(),
    };
    join((0..256 / bits).map(lane).collect(), bits)
}

/// The operands of one trial: w1, w2, the lowest lane of MOD, and its second word.
struct Operands {
    a: Lanes,
    b: Lanes,
    q: BigInt,
    second_word: BigInt,
}

impl Operands {
    fn zip(&self, lane: Option<usize>, f: impl Fn(&BigInt, &BigInt) -> BigInt) -> Lanes {
        let each = |index: usize| f(&self.a[index], &self.b[lane.unwrap_or(index)]);
        (0..self.a.len()).map(each).collect()
    }
}

struct Rig {
    machine: Machine,
    bits: usize,
    random: TestRng,
    tested: Vec<u16>,
}

impl Rig {
    fn new(machine: Machine) -> Self {
        let random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        Self {
            machine,
            bits: 0,
            random,
            tested: Vec::new(),
        }
    }

    /// `model` gives the registers from w8 on, and has their old values. Nothing else may change,
    /// but for ACC, which Etterli's multiplier leaves equal to the result.
    fn check_many(
        &mut self,
        text: &str,
        cycles: u64,
        trials: usize,
        model: impl Fn(&Operands, &Simulator) -> Vec<Lanes>,
    ) {
        let (image, bits) = (image_for(&self.machine, text), self.bits);
        self.tested.push(image.instruction(0).unwrap().row);
        let signed = self.machine.name == "otbn-star";
        for trial in 0..trials {
            let mut before = Simulator::new(image.clone(), Config::hostile(trial as u64));
            let mut modulus = draw(&mut self.random, bits, &0.into());
            match trial % 3 {
                0 if bits == 16 => modulus.0[0] = modulus.0[0] << 16 | 3329,
                0 => modulus.0[0] = 8_380_417,
                _ => modulus.0[0] |= 1 + trial as u32 % 2,
            }
            let q = split(modulus, bits, false).swap_remove(0);
            let [a, b] = [1, 2].map(|register| {
                before.set_wdr(register, draw(&mut self.random, bits, &q));
                split(before.wdr(register), bits, signed)
            });
            before.set_modulus(modulus);
            before.set_acc(before.wdr(0));
            before.set_flags(trial as u8);
            let second_word = modulus.0[1].into();
            let results = model(
                &Operands {
                    a,
                    b,
                    q,
                    second_word,
                },
                &before,
            );

            let (mut after, mut expected) = (before.clone(), before);
            assert_eq!(
                (after.step(), after.elapsed()),
                (Stop::Interrupted, cycles),
                "{text}"
            );
            for (register, lanes) in (8..).zip(results) {
                expected.set_wdr(register, join(lanes, bits));
            }
            if cycles > 1 {
                expected.set_acc(expected.wdr(8));
            }
            let state = |it: &Simulator| {
                (
                    (0..32).map(|w| it.wdr(w)).collect::<Vec<_>>(),
                    it.acc(),
                    it.modulus(),
                    it.flags(),
                )
            };
            assert_eq!(state(&after), state(&expected), "{text}");
        }
    }

    fn check(&mut self, text: &str, cycles: u64, model: impl Fn(&Operands) -> Lanes) {
        self.check_many(text, cycles, TRIALS, |it, _| vec![model(it)]);
    }

    /// The same, for an instruction that is tried with every value of a field.
    fn check_briefly(&mut self, text: &str, cycles: u64, model: impl Fn(&Operands) -> Lanes) {
        self.check_many(text, cycles, 4, |it, _| vec![model(it)]);
    }

    fn assert_complete(&self) {
        for (index, row) in (0..).zip(&self.machine.instructions) {
            let is_vector = matches!(row.op, Op::Star(_) | Op::Simd(_));
            assert_eq!(self.tested.contains(&index), is_vector, "{}", row.syntax());
        }
    }
}

#[test]
fn otbn_star_follows_the_thesis() {
    let mut rig = Rig::new(Machine::otbn_star());
    let corrected = |r: BigInt, q: &BigInt| match q / 2 {
        half if r > half => r - q,
        half if r < -&half => r + q,
        _ => r,
    };
    let centred = |r: BigInt, q: &BigInt| modulo(r + (q - 1) / 2, q) - (q - 1) / 2;
    for &(width, bits) in &WIDTHS[..2] {
        rig.bits = bits;
        let text = |name: &str| format!("bn.{name}.{width} w8, w1, w2");
        rig.check(&text("addv"), 1, |it| it.zip(None, |a, b| a + b));
        rig.check(&text("subv"), 1, |it| it.zip(None, |a, b| a - b));
        rig.check(&text("mulv"), 1, |it| it.zip(None, |a, b| a * b));
        rig.check(&text("addvm"), 1, |it| {
            it.zip(None, |a, b| corrected(a + b, &it.q))
        });
        rig.check(&text("subvm"), 1, |it| {
            it.zip(None, |a, b| corrected(a - b, &it.q))
        });
        rig.check(&text("mulvm"), 1, |it| {
            it.zip(None, |a, b| centred(a * b, &it.q))
        });
        for lane in 0..256 / bits {
            let text = |name: &str| format!("{}, {lane}", text(name));
            rig.check_briefly(&text("mulv.l"), 1, |it| it.zip(Some(lane), |a, b| a * b));
            rig.check_briefly(&text("mulvm.l"), 1, |it| {
                it.zip(Some(lane), |a, b| centred(a * b, &it.q))
            });
            rig.check_many(
                &format!("bn.trans.{width} w8, w1, {lane}"),
                1,
                4,
                |it, old| {
                    let changed = |(register, value): (u8, &BigInt)| {
                        let mut lanes = split(old.wdr(register), bits, true);
                        lanes[lane] = value.clone();
                        lanes
                    };
                    (8..).zip(&it.a).map(changed).collect()
                },
            );
        }
        for amount in 0..32 {
            let text = |shift: &str| format!("bn.shv.{width} w8, w2 {shift} {amount}");
            for left in ["<<", "a <<"] {
                rig.check_briefly(&text(left), 1, |it| it.zip(None, |_, b| b << amount));
            }
            rig.check_briefly(&text("a >>"), 1, |it| it.zip(None, |_, b| b >> amount));
            rig.check_briefly(&text(">>"), 1, |it| {
                it.zip(None, |_, b| modulo(b.clone(), &power(bits)) >> amount)
            });
        }
    }
    rig.assert_complete();
}

#[test]
fn both_of_etterlis_designs_follow_the_report() {
    for (machine, subtracts) in [
        (Machine::otbn_simd(), true),
        (Machine::otbn_simd_lite(), false),
    ] {
        let mut rig = Rig::new(machine);
        let reduced = |r: BigInt, q: &BigInt| if r >= *q { r - q } else { r };
        for (width, bits) in WIDTHS {
            rig.bits = bits;
            let text = |name: &str| format!("bn.{name}.{width} w8, w1, w2");
            rig.check(&text("addv"), 1, |it| it.zip(None, |a, b| a + b));
            rig.check(&text("subv"), 1, |it| it.zip(None, |a, b| a - b));
            rig.check(&text("addvm"), 1, |it| {
                it.zip(None, |a, b| reduced(a + b, &it.q))
            });
            rig.check(&text("subvm"), 1, |it| {
                it.zip(None, |a, b| if a < b { a - b + &it.q } else { a - b })
            });
            for (name, first) in [("trn1", 0), ("trn2", 1)] {
                rig.check(&text(name), 1, |it| {
                    let pair = |index: usize| [it.a[index].clone(), it.b[index].clone()];
                    (first..256 / bits).step_by(2).flat_map(pair).collect()
                });
            }
            for amount in 0..128 {
                let text = |shift: &str| format!("bn.shv.{width} w8, w2 {shift} {amount}");
                rig.check_briefly(&text("<<"), 1, |it| it.zip(None, |_, b| b << amount));
                rig.check_briefly(&text(">>"), 1, |it| it.zip(None, |_, b| b >> amount));
            }
            if bits > 32 {
                continue;
            }
            let montgomery = |it: &Operands, lane| {
                it.zip(lane, |a, b| {
                    let r = (a * b + modulo(a * b * &it.second_word, &power(bits)) * &it.q) >> bits;
                    if subtracts { reduced(r, &it.q) } else { r }
                })
            };
            rig.check(&text("mulv"), 4, |it| it.zip(None, |a, b| a * b));
            rig.check(&text("mulvm"), 12, |it| montgomery(it, None));
            for lane in 0..256 / bits {
                let text = |name: &str| format!("{}, {lane}", text(name));
                rig.check_briefly(&text("mulvl"), 4, |it| it.zip(Some(lane), |a, b| a * b));
                rig.check_briefly(&text("mulvml"), 12, |it| montgomery(it, Some(lane)));
            }
        }
        rig.assert_complete();
    }
}

#[test]
fn encodings_are_the_papers() {
    // With wrd = 3, wrs1 = 5 and wrs2 = 6: the opcode, funct3 and the bits from 25 up.
    let word = |opcode: u32, funct3: u32, top: u32| {
        top << 25 | 6 << 20 | 5 << 15 | funct3 << 12 | 3 << 7 | opcode
    };
    let without_wrs1 = |word: u32, bits: u32| word & !(31 << 15) | bits << 15;
    let star = [
        ("bn.addm w3, w5, w6", word(0x2b, 5, 0b000_0000)),
        ("bn.subm w3, w5, w6", word(0x2b, 5, 0b000_1000)),
        ("bn.addv.8S w3, w5, w6", word(0x2b, 5, 0b000_0001)),
        ("bn.addvm.16H w3, w5, w6", word(0x2b, 5, 0b000_0111)),
        ("bn.subvm.8S w3, w5, w6", word(0x2b, 5, 0b000_1101)),
        ("bn.mulv.16H w3, w5, w6", word(0x2b, 6, 0b000_0001)),
        ("bn.mulvm.l.8S w3, w5, w6, 7", word(0x2b, 6, 0b011_1110)),
        ("bn.mulv.l.16H w3, w5, w6, 9", word(0x2b, 6, 0b100_1011)),
        (
            "bn.shv.8S w3, w6 a>> 31",
            without_wrs1(word(0x7f, 3, 0b011_1111), 0b01),
        ),
        (
            "bn.shv.16H w3, w6 << 2",
            without_wrs1(word(0x7f, 3, 0b000_0010), 0b10),
        ),
        (
            "bn.trans.8S w3, w5, 6",
            6 << 22 | 5 << 15 | 2 << 12 | 3 << 7 | 0x0b,
        ),
        (
            "bn.trans.16H w3, w5, 15",
            15 << 22 | 1 << 20 | 5 << 15 | 2 << 12 | 3 << 7 | 0x0b,
        ),
    ];
    let simd = [
        ("bn.subm w3, w5, w6", word(0x2b, 5, 0b010_0000)),
        ("bn.addv.16H w3, w5, w6", word(0x5b, 0, 0b000_0000)),
        ("bn.addvm.4D w3, w5, w6", word(0x5b, 0, 0b001_0100)),
        ("bn.subv.2Q w3, w5, w6", word(0x5b, 0, 0b011_1000)),
        ("bn.mulv.8S w3, w5, w6", word(0x5b, 3, 0b000_0010)),
        ("bn.mulvl.16H w3, w5, w6, 15", word(0x5b, 3, 0b111_1001)),
        ("bn.mulvm.16H w3, w5, w6", word(0x5b, 4, 0b000_0000)),
        ("bn.mulvml.8S w3, w5, w6, 5", word(0x5b, 4, 0b010_1011)),
        ("bn.trn1.8S w3, w5, w6", word(0x5b, 5, 0b000_1000)),
        ("bn.trn2.4D w3, w5, w6", word(0x5b, 5, 0b011_0000)),
        (
            "bn.shv.2Q w3, w6 >> 67",
            without_wrs1(word(0x5b, 7, 0b011_1010), 3),
        ),
    ];
    for (machine, cases) in [
        (Machine::otbn_star(), &star[..]),
        (Machine::otbn_simd(), &simd),
        (Machine::otbn_simd_lite(), &simd),
    ] {
        for &(text, word) in cases {
            assert_eq!(image_for(&machine, text).program().imem, [word], "{text}");
        }
    }
}

#[test]
fn operands_that_the_hardware_cannot_take_are_illegal() {
    for (machine, text, reason) in [
        (Machine::otbn_star(), "bn.trans.8s w25, w0, 0", "past w31"),
        (Machine::otbn_star(), "bn.trans.16h w17, w0, 0", "past w31"),
        // bn.mulvm.l.8s with lane 8, and bn.mulv.4d
        (
            Machine::otbn_star(),
            ".word 0x8c00602b",
            "not an instruction",
        ),
        (
            Machine::otbn_simd(),
            ".word 0x080030db",
            "not an instruction",
        ),
    ] {
        let Stop::Fault(fault) =
            Simulator::new(image_for(&machine, text), Config::default()).step()
        else {
            panic!("{text} runs");
        };
        assert_eq!(fault.bits(), ErrBits::ILLEGAL_INSN);
        assert!(fault.to_string().contains(reason), "{fault}");
    }
}
