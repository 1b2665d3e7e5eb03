//! Timing, the two stacks, memory, and the ways to start and stop a run.

use rutile_sim::{Config, Location, Simulator, Stop, Wfi, Wide};
use rutile_testkit::programs::{LIMIT, image, load, run, run_with};

#[test]
fn a_lone_ecall_takes_fourteen_cycles() {
    let simulator = run("");
    assert_eq!((simulator.instructions(), simulator.cycles()), (1, 14));
}

#[test]
fn instructions_take_their_documented_time() {
    for (source, cycles) in [
        ("sw x0, 0(x0)", 1),
        ("lw x2, 0(x0)", 2),
        ("bn.lid x0, 0(x0)", 2),
        ("bn.sid x0, 0(x0)", 2),
        ("bn.movr x0, x0", 2),
        ("beq x0, x0, 1f; 1:", 2),
        ("bne x0, x0, 1f; 1:", 2),
        ("jal x0, 1f; 1:", 2),
        ("jalr x0, x0, 4", 2),
        ("bn.mulqacc w0.0, w0.0, 0", 1),
        ("bn.mulv.8s w0, w0, w0", 4),
        ("bn.mulvl.8s w0, w0, w0, 1", 4),
        ("bn.mulvm.8s w0, w0, w0", 12),
        ("bn.mulvml.8s w0, w0, w0, 1", 12),
        ("loopi 5, 2; nop; lw x2, 0(x0)", 1 + 5 * 3),
        ("wfi", 1),
    ] {
        let simulator = run(&format!("{source}; .data; .zero 32"));
        assert_eq!(simulator.cycles(), 14 + cycles, "{source}");
    }
}

#[test]
fn x1_pops_once_for_each_instruction_and_pushes_after_it() {
    let simulator = run("li x1, 5; li x1, 7; add x2, x1, x1");
    assert_eq!((simulator.gpr(2), simulator.call_stack()), (14, &[5][..]));
    let full = run("loopi 8, 1; li x1, 1; addi x1, x1, 1");
    assert_eq!(full.call_stack(), [1, 1, 1, 1, 1, 1, 1, 2]);
    assert_eq!(run("li x1, 3; bn.movr x1++, x0").call_stack(), [4]);
}

#[test]
fn only_the_innermost_loop_is_compared() {
    let shared_end = run("loopi 3, 2; loopi 4, 1; addi x2, x2, 1");
    assert_eq!((shared_end.gpr(2), shared_end.loop_stack().len()), (4, 1));
    let left_early = run("loopi 3, 2; jal x0, 1f; nop; 1:");
    assert_eq!(left_early.loop_stack()[0].remaining, 3);
    let deep = run(&("loopi 2;".repeat(8) + "addi x2, x2, 1;" + &"nop; .endloop;".repeat(8)));
    assert_eq!(deep.gpr(2), 256);
}

#[test]
fn indirect_accesses_increment_after_use() {
    let simulator = run(
        "li x2, 31; li x3, 8; bn.lid x2++, 0(x0); li x2, 31; li x4, 32
        bn.sid x2, 32(x4++); bn.movr x3++, x2; lw x5, 68(x0); .data; .word 1, 2, 3, 4, 5, 6, 7, 8",
    );
    assert_eq!([3, 4, 5].map(|x| simulator.gpr(x)), [9, 64, 2]);
    assert_eq!(simulator.wdr(8), Wide([1, 2, 3, 4, 5, 6, 7, 8]));
    assert_eq!(simulator.dmem().written_bytes(), 64);
}

#[test]
fn a_run_in_slices_of_any_length_equals_a_run_in_one() {
    let source =
        "li x2, 9; loop x2; call f; bn.mulvm.8s w1, w1, w2; .endloop; bn.wsrr w3, acc; ecall
        f: loopi 3; bn.wsrr w2, urnd; csrr x3, rnd; add x4, x4, x3; .endloop; ret";
    let state = |it: &Simulator| (it.cycles(), it.instructions(), it.gpr(4), it.wdr(3));
    let mut whole = load(source);
    assert_eq!(whole.run(LIMIT), Stop::Ecall);
    for slice in 1..30 {
        let mut simulator = load(source);
        while simulator.run(slice) == Stop::CycleLimit {}
        assert_eq!(state(&simulator), state(&whole));
    }
}

#[test]
fn a_call_counts_from_the_jal_to_the_ret() {
    let mut simulator = load("ecall; f: addi x2, x2, 1; ret");
    assert_eq!([4, 4].map(|f| simulator.call(f, LIMIT)), [Ok(5), Ok(5)]);
    assert_eq!(simulator.gpr(2), 2);
}

#[test]
fn wfi_pauses_for_the_host() {
    let wfi = Wfi::Pause;
    let config = Config {
        wfi,
        ..Config::default()
    };
    let mut simulator = Simulator::new(image("wfi; lw x2, 0(x0); ecall"), config);
    assert_eq!(simulator.run(LIMIT), Stop::Paused);
    simulator.dmem_mut().host_write(0, &[7]).unwrap();
    assert_eq!((simulator.run(LIMIT), simulator.gpr(2)), (Stop::Ecall, 7));
    assert!(simulator.dmem_mut().host_write(0x4000, &[7]).is_err());
}

#[test]
fn upstreams_symbols_steer_the_run() {
    assert_eq!(
        run("loopi 100, 1; _loop_warp_2_97: addi x2, x2, 1").gpr(2),
        5
    );
    let (actual, expected) = (0, 4);
    let stop = load("ecall; _expected_end_addr: ecall").run(LIMIT);
    assert_eq!(stop, Stop::WrongEnd { actual, expected });
}

#[test]
fn junk_fills_the_registers_that_hardware_leaves_undefined() {
    let [a, again, b] = [1, 1, 2].map(|seed| run_with("", Config::hostile(seed)));
    for register in 2..32 {
        assert_ne!(a.gpr(register), b.gpr(register));
        assert_ne!(a.wdr(register), b.wdr(register));
        assert_eq!(a.wdr(register), again.wdr(register));
    }
    assert_eq!(
        (a.gpr(0), a.flags(), a.acc(), a.modulus()),
        Default::default()
    );
}

#[test]
fn places_are_found_by_name() {
    let image = image("main: ecall; .data; a: .zero 8; b: .zero 24; .bss; .buffer c, 64");
    let range = |address, bytes| Ok(Location::Dmem { address, bytes });
    assert_eq!(image.location("a"), range(0, 8));
    assert_eq!(image.location("b+4"), range(12, 20));
    assert_eq!(image.location("c"), range(32, 64));
    assert_eq!(image.location("c + 0x10:2"), range(48, 2));
    assert_eq!(image.location("W31"), Ok(Location::Wdr(31)));
    for bad in ["main", "x32", "d", "a:0", "0x7ffe", "a:-1", "-4:8", "", "é"] {
        assert!(image.location(bad).is_err(), "{bad}");
    }
    assert!(image.code_address("a").is_err() && image.code_address("main+2").is_err());
}

#[test]
fn a_routine_may_return_through_another_register() {
    let mut simulator = load("ecall; f: mv x5, x1; jr x5");
    assert_eq!(simulator.call(4, LIMIT), Ok(5));
}
