//! CSRs and WSRs, randomness and the masking accelerator.

use rutile_sim::{Config, Randomness, Simulator, Stop, Wide};
use rutile_testkit::programs::{LIMIT, load, run, run_with};

fn upstream(source: &str) -> Simulator {
    let randomness = Randomness::Upstream;
    run_with(
        source,
        Config {
            randomness,
            ..Config::default()
        },
    )
}

/// Upstream's generator a bit at a time: the first 256 of each cycle's 389 bits.
fn bivium_blocks() -> impl Iterator<Item = Wide> {
    let seed_bit = |bit: usize| ((0x1111_1111 * (bit as u32 / 32 + 1)) >> (bit % 32)) & 1;
    let mut s: Vec<u32> = [0].into_iter().chain((0..177).map(seed_bit)).collect();
    std::iter::repeat_with(move || {
        let mut block = Wide::ZERO;
        for bit in 0..389 {
            let (u, v) = (s[66] ^ s[93], s[162] ^ s[177]);
            let fed = (v ^ s[175] & s[176] ^ s[69], u ^ s[91] & s[92] ^ s[171]);
            s[1..].rotate_right(1);
            (s[1], s[94]) = fed;
            if bit < 256 {
                block.0[bit / 32] |= (u ^ v) << (bit % 32);
            }
        }
        block
    })
}

#[test]
fn upstreams_urnd_changes_every_cycle_and_lands_in_acc() {
    let simulator = upstream(
        "csrr x2, urnd; csrr x3, urnd; bn.mulvm.8s w0, w0, w0; bn.wsrr w1, urnd; bn.wsrr w2, acc",
    );
    assert_eq!([2, 3].map(|x| simulator.gpr(x)), [0x7776_eeef, 0x7933_5f6d]);
    let blocks: Vec<_> = bivium_blocks().take(15).collect();
    assert_eq!([1, 2].map(|w| simulator.wdr(w)), [blocks[14], blocks[13]]);
}

#[test]
fn rnd_makes_a_read_wait_for_its_cache() {
    for (source, cycles) in [
        ("csrr x2, rnd", 3),
        ("csrr x2, rnd; bn.wsrr w0, rnd", 3 + 2),
        ("csrr x2, rnd; nop; csrr x2, rnd", 3 + 1 + 1),
        ("csrw rnd_prefetch, x0; nop; csrr x2, rnd", 3),
    ] {
        assert_eq!(run(source).cycles(), 14 + cycles, "{source}");
    }
    let simulator = upstream("csrr x2, rnd; nop; nop; csrr x3, rnd");
    assert_eq!([2, 3].map(|x| simulator.gpr(x)), [0x9999_9999, 0xbbbb_bbbb]);
}

#[test]
fn seeded_streams_repeat_and_differ() {
    let draw = |seed| {
        let source = "bn.wsrr w0, rnd; bn.wsrr w1, rnd; bn.wsrr w2, urnd; bn.wsrr w3, urnd";
        let simulator = run_with(source, Config::hostile(seed));
        [0, 1, 2, 3].map(|w| simulator.wdr(w))
    };
    assert_eq!(draw(1), draw(1));
    let distinct: std::collections::HashSet<_> = draw(1).into_iter().chain(draw(2)).collect();
    assert_eq!(distinct.len(), 8);
}

#[test]
fn csrs_are_views_of_the_state() {
    let simulator = run(
        "li x2, 0x1a5; csrw flags, x2; csrr x3, fg1; csrrs x4, fg0, x3; csrw mod7, x2
        bn.wsrr w0, mod; csrr x5, insn_cnt; csrw urnd, x2; bn.wsrr w1, key_s1_h",
    );
    assert_eq!([3, 4, 5].map(|x| simulator.gpr(x)), [0xa, 5, 6]);
    assert_eq!(simulator.flags(), 0xaf);
    assert_eq!(simulator.wdr(0).0, [0, 0, 0, 0, 0, 0, 0, 0x1a5]);
    assert_eq!(simulator.wdr(1).0[3..5], [0xbaad_f00d, 0]);
}

const Q: u32 = 8_380_417;

/// The two result shares, and how many cycles after START the accelerator is seen to be idle.
fn mask(operation: u32, inputs: [u32; 4]) -> ([u32; 2], u64) {
    let source = |wait: u64| {
        format!(
            "bn.wsrw mai_in0_s0, w0; bn.wsrw mai_in0_s1, w1; bn.wsrw mai_in1_s0, w2
            bn.wsrw mai_in1_s1, w3; li x2, {}; csrw mai_ctrl, x2; .rept {wait} - 1; nop; .endr
            csrr x3, mai_status; bn.wsrr w4, mai_res_s0; bn.wsrr w5, mai_res_s1; ecall",
            2 * operation + 1
        )
    };
    let finished = |wait| {
        let mut simulator = load(&source(wait));
        simulator.set_modulus(u64::from(Q).into());
        for (register, input) in (0..).zip(inputs) {
            simulator.set_wdr(register, Wide([input; 8]));
        }
        assert_eq!(simulator.run(LIMIT), Stop::Ecall);
        assert_eq!(simulator.gpr(3) & 2 != 0, wait >= 8, "INPUT_READY");
        (simulator.gpr(3) == 2).then(|| ([4, 5].map(|w| simulator.wdr(w).0[5]), wait))
    };
    (1..100).find_map(finished).unwrap()
}

#[test]
fn the_masking_accelerator_converts_and_adds() {
    let boolean = |([a, b], cycles): ([u32; 2], u64)| (a ^ b, cycles);
    assert_eq!(boolean(mask(23, [9, 1, u32::MAX, 0])), (7, 17));
    assert_eq!(boolean(mask(12, [9, 1, 5u32.wrapping_sub(Q), 0])), (13, 25));
    assert_eq!(
        boolean(mask(12, [Q - 1, 0, 5u32.wrapping_sub(Q), 0])),
        (4, 25)
    );
    assert_eq!(boolean(mask(11, [Q - 1, 6, 0, 0])), (5, 25));
    let ([a, b], cycles) = mask(16, [0xff00, 0xf0f0, 0, 0]);
    assert!(a < Q && b < Q && b != 0 && cycles >= 25);
    assert_eq!((a + b) % Q, 0x0ff0);
}
