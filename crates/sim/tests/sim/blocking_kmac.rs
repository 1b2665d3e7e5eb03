//! The blocking KMAC port: digests against another library, its timing, and its protocol.

use rutile_isa::{Machine, Overrides};
use rutile_sim::{Config, ErrBits, Simulator, Stop};
use rutile_testkit::programs::{LIMIT, image_for};
use shake::{ExtendableOutput, Shake128, Shake256};

const SHAKE128: u32 = 0x1d;
const SHAKE256: u32 = 0x5d;
const END: u32 = 0x16;

fn command(code: u32) -> String {
    format!("li x2, {code}; csrw keccak_cmd, x2;")
}

fn run(machine: &Machine, source: &str) -> (Simulator, Stop) {
    let image = image_for(machine, &format!("{source}; .text; ecall"));
    let mut simulator = Simulator::new(image, Config::default());
    let stop = simulator.run(LIMIT);
    (simulator, stop)
}

#[test]
fn digests_are_right_at_every_boundary_however_the_message_is_cut() {
    for (length, piece) in [
        (0, 32),
        (1, 32),
        (135, 32),
        (136, 7),
        (137, 32),
        (167, 31),
        (168, 32),
        (400, 33),
    ] {
        let message: Vec<u8> = (0..length).map(|i| (7 * i + 1) as u8).collect();
        let (mut absorb, mut data) = (String::new(), String::new());
        // A piece of 33 is a whole line, for which the length must have gone back to 32, after a byte.
        for part in message
            .chunks(piece)
            .flat_map(|piece| piece.rchunks(32).rev())
        {
            if part.len() < 32 {
                absorb += &format!("li x2, {}; csrw keccak_write_len, x2;", part.len());
            }
            absorb += "bn.lid x0, 0(x3++); bn.wsrw keccak_msg, w0;";
            data.extend(part.iter().map(|byte| format!(".byte {byte};")));
            data += &format!(".fill {}, 1, 0xee;", 32 - part.len());
        }
        // A write outside a hash, or once it gives output, is ignored.
        let hash = |code| {
            format!(
                "bn.wsrw keccak_msg, w0; {} la x3, message; {absorb}
                loopi 12; bn.wsrr w0, keccak_digest; bn.sid x0, 0(x4++); bn.wsrw keccak_msg, w0; .endloop; {}",
                command(code),
                command(END)
            )
        };
        let source = format!(
            "la x4, digest; {} {} .data; message: {data} digest: .zero 768",
            hash(SHAKE128),
            hash(SHAKE256)
        );
        let mut expected = [0; 768];
        Shake128::digest_xof(&message, &mut expected[..384]);
        Shake256::digest_xof(&message, &mut expected[384..]);
        let (simulator, stop) = run(&Machine::otbn_base(), &source);
        let digest = simulator.read(simulator.image().location("digest").unwrap());
        assert_eq!((stop, digest.unwrap()), (Stop::Ecall, expected.to_vec()));
    }
}

#[test]
fn only_a_read_that_reaches_a_new_block_pays_for_a_permutation() {
    for (code, rate, round, slow) in [
        (SHAKE128, 168, None, 103),
        (SHAKE256, 136, None, 103),
        (SHAKE256, 136, Some(1), 31),
    ] {
        let overrides = Overrides {
            keccak_round_cycles: round,
            ..Overrides::default()
        };
        let machine = Machine::otbn_star().with(&overrides).unwrap();
        let source = command(code)
            + ".rept 10; bn.wsrw keccak_msg, w0; .endr; .rept 44; bn.wsrr w0, keccak_digest; .endr";
        let mut simulator = Simulator::new(image_for(&machine, &source), Config::default());
        simulator.run(12);
        assert_eq!(simulator.instructions(), 12, "absorbing is free");
        for read in 0..44usize {
            let start = simulator.elapsed();
            simulator.step();
            let new_block = (32 * read + 32).div_ceil(rate) > (32 * read).div_ceil(rate);
            assert_eq!(
                simulator.elapsed() - start,
                if new_block { slow } else { 2 }
            );
        }
    }
}

#[test]
fn a_step_out_of_order_is_a_fault_that_says_why() {
    let start = command(SHAKE128);
    for (source, reason) in [
        (start.repeat(2), "has not been ended"),
        (command(END), "once its digest has been read"),
        (
            start.clone() + &command(END),
            "once its digest has been read",
        ),
        (start.clone() + &command(0x2e), "the commands are"),
        (
            "li x2, 33; csrw keccak_write_len, x2".to_owned(),
            "at most 32 bytes",
        ),
        (
            "bn.wsrr w0, keccak_digest".to_owned(),
            "no hash has been started",
        ),
    ] {
        let (_, Stop::Fault(fault)) = run(&Machine::otbn_base(), &source) else {
            panic!("{source} runs");
        };
        assert_eq!(fault.bits(), ErrBits::ILLEGAL_INSN);
        assert!(fault.to_string().contains(reason), "{fault}");
    }
}
