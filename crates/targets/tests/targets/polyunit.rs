//! The polynomial unit's RTL, in each of its builds, against the definitions.

use std::array;

use fastrand::Rng;
use rutile_targets::polyunit::Instruction::{self, *};
use rutile_targets::polyunit::unit::{command::*, exchange};
use rutile_targets::polyunit::{Build, Coefficients, Prime, Program, Unit, parse_polynomial};
use rutile_targets::runner::Runner;

const PRIMES: [Prime; 2] = [Prime::Dilithium, Prime::Saber];

fn builds() -> impl Iterator<Item = (Build, Runner)> {
    let all = [2, 4].into_iter().flat_map(|butterflies| {
        (23..=25).map(move |saber_bits| Build {
            butterflies,
            saber_bits,
        })
    });
    all.filter_map(|build| Some((build, rutile_testkit::tool(build.start())?)))
}

/// Half of its coefficients are next to where an adder or the reducer changes its mind.
fn edgy(random: &mut Rng, p: u32) -> Coefficients {
    array::from_fn(|_| {
        let edges = [0, p / 2, 1 << random.u32(0..p.ilog2() + 1)];
        match edges.get(random.usize(0..6)) {
            Some(&edge) => edge as i32 + random.i32(-2..=2),
            None => random.i32(0..p as i32),
        }
    })
}

fn centred(x: i128, p: u32) -> i32 {
    let half = i128::from(p / 2);
    ((x + half).rem_euclid(p.into()) - half) as i32
}

fn schoolbook(a: &Coefficients, b: &Coefficients) -> [i128; 256] {
    let term = |n: usize, i: usize| {
        i128::from(a[i]) * i128::from(b[(n + 256 - i) % 256]) * if i > n { -1 } else { 1 }
    };
    array::from_fn(|n| (0..256).map(|i| term(n, i)).sum())
}

fn run(
    runner: &mut Runner,
    build: Build,
    prime: Prime,
    inputs: &[Coefficients],
    program: &[Instruction],
) -> (Vec<Coefficients>, u64) {
    let mut unit = Unit::new(runner, build, prime);
    (0..)
        .zip(inputs)
        .for_each(|(slot, poly)| unit.load(slot, poly));
    unit.run(program);
    let slots = (0..inputs.len() as u8)
        .map(|slot| unit.fetch(slot).unwrap())
        .collect();
    (slots, unit.finish().unwrap().cycles)
}

#[test]
fn products_equal_schoolbook_multiplication_in_a_time_that_data_cannot_change() {
    let random = &mut Rng::with_seed(1);
    for (build, mut runner) in builds() {
        let expected_cycles = if build.butterflies == 2 { 1704 } else { 872 };
        for prime in PRIMES {
            let p = build.modulus(prime);
            for inputs in [
                [[0; 256]; 2],
                [[-1; 256]; 2],
                [(); 2].map(|_| edgy(random, p)),
            ] {
                let (slots, cycles) = run(
                    &mut runner,
                    build,
                    prime,
                    &inputs,
                    &[Ntt(0), Ntt(1), Mul(0, 0, 1), Intt(0)],
                );
                assert_eq!(
                    slots[0],
                    schoolbook(&inputs[0], &inputs[1]).map(|x| centred(x, p)),
                    "{build:?} {prime:?}"
                );
                assert_eq!(cycles, expected_cycles);
            }
        }
    }
}

#[test]
fn random_programs_change_only_their_results_whichever_slots_coincide() {
    let random = &mut Rng::with_seed(1);
    for (build, mut runner) in builds() {
        for prime in PRIMES.repeat(12) {
            let p = build.modulus(prime);
            let inputs = [(); 8].map(|_| edgy(random, p));
            let (mut model, mut program) = (
                inputs.map(|it| it.map(|x| centred(x.into(), p))),
                Vec::new(),
            );
            for _ in 0..4 {
                let [result, a, b] = [(); 3].map(|_| random.u8(0..8u8));
                let (instruction, operate): (_, fn(i128, i128) -> i128) = match random.u8(0..4) {
                    0 => (Add(result, a, b), |x, y| x + y),
                    1 => (Sub(result, a, b), |x, y| x - y),
                    _ => (Mul(result, a, b), |x, y| x * y),
                };
                let (x, y) = (model[a as usize], model[b as usize]);
                model[result as usize] =
                    array::from_fn(|n| centred(operate(x[n].into(), y[n].into()), p));
                program.extend([instruction, Null]);
            }
            let slot = random.u8(0..8);
            program.extend([Intt(slot), Ntt(slot)]);
            assert_eq!(
                run(&mut runner, build, prime, &inputs, &program).0,
                model,
                "{build:?} {program:?}"
            );
        }
    }
}

/// Saber's largest sum of products: l polynomials of the largest public value times the largest secret.
fn worst_sum(
    build: Build,
    runner: &mut Runner,
    l: usize,
    public: i32,
    secret: i32,
) -> [[i32; 256]; 2] {
    let inputs = [[public; 256], [secret; 256], [0; 256]];
    let mut program = vec![Ntt(0), Ntt(1), Mul(0, 0, 1)];
    program.extend(vec![Add(2, 2, 0); l]);
    program.push(Intt(2));
    let exact = schoolbook(&inputs[0], &inputs[1]).map(|x| l as i32 * x as i32);
    [
        run(runner, build, Prime::Saber, &inputs, &program).0[2],
        exact,
    ]
}

#[test]
fn only_the_widest_prime_with_centred_operands_is_exact_for_sabers_worst_case() {
    for (build, mut runner) in builds() {
        for (l, secret) in [(2, 5), (3, 4), (4, 3)] {
            for secret in [secret, -secret] {
                let [computed, exact] = worst_sum(build, &mut runner, l, -4096, secret);
                assert_eq!(computed == exact, build.saber_bits == 25, "{build:?} {l}");
            }
        }
        if build.saber_bits == 25 {
            let top = worst_sum(build, &mut runner, 3, 8191, 4).map(|it| it[255].rem_euclid(8192));
            assert_eq!(top, [5119, 5120]);
        }
    }
}

const STATUS: u32 = 4;
const SLOT_0: u32 = 0x8000;

fn fill_slots(runner: &mut Runner) -> Vec<u32> {
    let contents: Vec<u32> = (0..8 * 256).map(|n| n * 4001).collect();
    for (slot, words) in (0..).zip(contents.chunks(256)) {
        assert_eq!(
            exchange(runner, &[&[LOAD, slot], words].concat())
                .unwrap()
                .refusals,
            0
        );
    }
    contents
}

fn slots(runner: &mut Runner) -> Vec<u32> {
    exchange(
        runner,
        &Vec::from_iter((0..8).flat_map(|slot| [FETCH, slot])),
    )
    .unwrap()
    .words
}

/// Reads the flags, and clears them.
fn take_status(runner: &mut Runner) -> u32 {
    let words = exchange(
        runner,
        &[
            RAW_READ, STATUS, RAW_WRITE, STATUS, 0xf, 6, RAW_READ, STATUS,
        ],
    )
    .unwrap()
    .words;
    assert_eq!(words[1] & 6, 0);
    words[0]
}

#[test]
fn a_bad_instruction_stops_the_program_and_changes_nothing() {
    for (_, mut runner) in builds() {
        let contents = fill_slots(&mut runner);
        let add = Add(0, 0, 0).encode();
        let bad = [
            Ntt(8),
            Intt(255),
            Mul(8, 0, 0),
            Add(0, 8, 0),
            Sub(0, 0, 128),
        ]
        .map(Instruction::encode);
        for word in bad
            .into_iter()
            .chain([add | 8, add | 128, 0x0100_0001, 0x0107, u32::MAX])
        {
            exchange(&mut runner, &[RUN, 0, 4, 6, word, add, 7]).unwrap();
            assert_eq!(take_status(&mut runner), 1 << 16 | 2, "{word:#x}");
        }
        exchange(&mut runner, &[&[RUN, 0, 512], &[0; 512][..]].concat()).unwrap();
        assert_eq!(
            take_status(&mut runner),
            512 << 16 | 2,
            "a program without an end"
        );
        assert_eq!(slots(&mut runner), contents);
    }
}

#[test]
fn a_bad_access_is_refused_and_changes_nothing() {
    for (build, mut runner) in builds() {
        let contents = fill_slots(&mut runner);
        let config = exchange(&mut runner, &[RAW_READ, 12]).unwrap().words;
        assert_eq!(
            config,
            [8 << 16 | build.butterflies << 8 | build.saber_bits]
        );
        let writes = [
            [8, 0xf, 0],
            [0x10, 0xf, 1],
            [0x1000, 0xf, 0],
            [0xa000, 0xf, 1],
            [SLOT_0 + 2, 0xf, 1],
            [SLOT_0, 0x7, 1],
            [SLOT_0, 0xf, 1 << build.saber_bits],
        ];
        let reads = [0x10, 0x800, 0xa000, SLOT_0 + 5].map(|address| vec![RAW_READ, address]);
        for access in writes
            .map(|it| [&[RAW_WRITE], &it[..]].concat())
            .iter()
            .chain(&reads)
        {
            let reply = exchange(&mut runner, access).unwrap();
            assert_eq!(
                (reply.refusals, reply.words.iter().sum::<u32>()),
                (1, 0),
                "{access:x?}"
            );
            assert_eq!(take_status(&mut runner), 4);
        }

        // While a program runs, only the registers answer, and CONTROL takes no write.
        exchange(
            &mut runner,
            &[RUN, 0, 3, Ntt(0).encode(), Intt(0).encode(), 7],
        )
        .unwrap();
        let start = [RAW_WRITE, 0, 0xf, 1];
        let meddle = [
            RAW_WRITE, SLOT_0, 0xf, 9, RAW_WRITE, 0x804, 0xf, 7, RAW_WRITE, 0, 0xf, 2, RAW_READ,
            SLOT_0,
        ];
        assert_eq!(
            exchange(&mut runner, &[&start[..], &meddle].concat())
                .unwrap()
                .refusals,
            4
        );
        assert_eq!(take_status(&mut runner) & 7, 5);
        exchange(&mut runner, &[RAW_READ, STATUS].repeat(400)).unwrap();
        assert_eq!(slots(&mut runner), contents);
    }
}

#[test]
fn the_bus_may_hesitate_on_every_channel() {
    for (_, mut runner) in builds().take(1) {
        for hesitation in 1..4 {
            exchange(
                &mut runner,
                &[&[HESITATE, hesitation, LOAD, hesitation], &[0; 256][..]].concat(),
            )
            .unwrap();
            let contents = fill_slots(&mut runner);
            assert_eq!(slots(&mut runner), contents);
        }
    }
}

#[test]
fn a_program_reads_the_same_however_it_was_saved() {
    let plain =
        Program::parse("prime saber\ninput p0, a.txt\nntt p0\nmul p1, p0, p0\noutput p1").unwrap();
    let saved = "PRIME Saber # why\r\n\r\nInput P0,\"a.txt\"\r\n\tNTT\tp0\r\nMUL p1,p0 , p0\r\nend\r\noutput p1, p1\r\n";
    assert_eq!(Program::parse(saved).unwrap(), plain);
    assert_eq!(Program::parse(&saved.replace('\n', "")).unwrap(), plain);
    let hash = Program::parse("input p0, \"a#1\" # why\noutput p0").unwrap();
    assert_eq!(hash.inputs, [(0, "a#1".to_owned())]);
    for cell in ["-7.000000000000000000e+00\n", "\"-7\";", "-7.0\r"] {
        assert_eq!(parse_polynomial(&cell.repeat(256)), Ok([-7; 256]));
    }
    assert_eq!(plain.instructions, [Ntt(0), Mul(1, 0, 0)]);
    assert_eq!(parse_polynomial(&format!("{:?}", [-7; 256])), Ok([-7; 256]));
}

#[test]
fn mistakes_in_a_program_are_named() {
    let long = format!("{}output p0", "null\n".repeat(512));
    for (text, expected) in [
        ("ntt p1", "line 2: p1 is read before anything is put in it"),
        (
            "ntt p8",
            "line 2: expected a slot from p0 to p7, found `p8`",
        ),
        (
            "add p0, p0",
            "line 2: `add` takes three slots, the result first",
        ),
        (
            "ntt p0\nprime saber",
            "line 3: `prime` must come before the instructions",
        ),
        (
            "output p0\nntt p0",
            "line 3: instructions must come before `end` and `output`",
        ),
        ("input p0, b", "line 2: p0 already has an input"),
        ("ntt p0", "line 2: the program ends without an `output`"),
        (
            &long,
            "line 513: the unit holds 511 instructions and the `end`",
        ),
    ] {
        let error = Program::parse(&format!("input p0, a\n{text}")).unwrap_err();
        assert_eq!(error.to_string(), expected);
    }
    let error = |text| parse_polynomial(text).unwrap_err().to_string();
    assert_eq!(
        error("1 2\n3"),
        "line 2: a polynomial has 256 coefficients, not 3"
    );
    assert_eq!(
        error("1.5"),
        "line 1: expected a 32-bit integer, found `1.5`"
    );
}
