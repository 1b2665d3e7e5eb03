//! The profiler, and running backwards.

use rutile_isa::Machine;
use rutile_observe::{History, Profile, Share, View};
use rutile_sim::{Config, Image, Location, Simulator, Stop};
use rutile_testkit::programs::{LIMIT, image_for, load};

const CALLS: &str = r"
    .macro twice; nop; nop; .endm
    .macro outer; twice; lw x2, 0(x0); .endm
    .func main; loopi 3; call middle; nop; .endloop; call leaf; ecall; .endfunc
    .func middle, packing; call leaf; call .own; j tail; .own: ret; .endfunc
    .func leaf, arithmetic; outer; ret; .endfunc
    .func tail, packing; bnez x2, 1f; 1: ret; .endfunc
    .func unused; ret; .endfunc
    .data; .word 0";

fn profile(mut simulator: Simulator) -> (Profile, Simulator) {
    let mut profile = Profile::new(simulator.image());
    profile.record(&mut simulator, LIMIT);
    (profile, simulator)
}

fn share(profile: &Profile, view: View, name: &str) -> (Option<u64>, u64, u64, u64) {
    let it = profile
        .shares(view)
        .into_iter()
        .find(|it| it.name == name)
        .unwrap();
    (it.calls, it.instructions, it.self_cycles, it.total_cycles)
}

#[test]
fn cycles_go_to_the_functions_and_macros_that_spent_them() {
    let (profile, _) = profile(load(CALLS));
    assert_eq!(
        share(&profile, View::Function, "leaf"),
        (Some(4), 16, 24, 24)
    );
    assert_eq!(
        share(&profile, View::Function, "tail"),
        (Some(3), 6, 12, 12)
    );
    assert_eq!(
        share(&profile, View::Function, "middle"),
        (Some(3), 12, 24, 54)
    );
    assert_eq!(
        share(&profile, View::Function, "main"),
        (Some(1), 9, 13, 73)
    );
    assert_eq!(share(&profile, View::Group, "packing"), (None, 18, 36, 36));
    assert_eq!(share(&profile, View::Macro, "twice"), (None, 8, 8, 8));
    assert_eq!(share(&profile, View::Macro, "outer"), (None, 4, 8, 16));
    assert_eq!(share(&profile, View::Instruction, "lw"), (None, 4, 8, 8));
    assert!(
        profile
            .stacks()
            .contains(&(vec!["main", "middle", "leaf"], 18))
    );
    assert!(profile.stacks().contains(&(vec!["main", "leaf"], 6)));
    let lcov = profile.lcov();
    assert!(
        ["FNDA:4,leaf", "FNDA:0,unused", "FNH:4", "BRF:2\nBRH:1"]
            .iter()
            .all(|it| lcov.contains(it)),
        "{lcov}"
    );
}

#[test]
fn the_parts_add_up_however_a_run_ends() {
    let mut called = load(CALLS);
    called.enter(called.image().code_address("middle").unwrap());
    let sources = [
        CALLS,
        "call f; ecall; f: csrr x2, rnd; lw x2, 2(x0)",
        "lw x2, 0(x0); ecall",
        "nop; .word 0",
        "nop",
        "f: call f",
        "li x1, 5; call f; mv x2, x1; ecall; .globl f, g; f: nop; g: ret",
        ".globl f, g; f: j g; g: j f",
    ];
    for (index, simulator) in sources.map(load).into_iter().chain([called]).enumerate() {
        let (profile, simulator) = profile(simulator);
        let cycles = if index < sources.len() {
            simulator.cycles()
        } else {
            simulator.elapsed()
        };
        for view in View::ALL {
            let sum = |part: fn(&Share) -> u64| profile.shares(view).iter().map(part).sum::<u64>();
            assert_eq!(
                sum(|it| it.self_cycles),
                cycles,
                "{view:?} of program {index}"
            );
            assert_eq!(sum(|it| it.instructions), simulator.instructions());
        }
        assert_eq!(
            profile.stacks().iter().map(|stack| stack.1).sum::<u64>(),
            cycles
        );
        assert!(profile.stacks().len() < 12);
    }
}

#[test]
fn a_program_with_only_labels_is_cut_at_its_calls() {
    let (profile, _) = profile(load("call f; ecall; f: nop; inner: nop; ret"));
    assert_eq!(share(&profile, View::Function, "f"), (Some(1), 3, 4, 4));
    assert_eq!(
        share(&profile, View::Function, "(start)"),
        (Some(1), 2, 3, 7)
    );
}

#[test]
fn going_back_gives_the_state_that_a_run_passed_through() {
    let start = load(
        "li x3, 400000; loop x3; csrr x4, urnd; add x2, x2, x4; sw x2, 0(x0); .endloop; ecall",
    );
    let mut history = History::new(start.clone());
    assert_eq!(history.run(10 * LIMIT, &mut ()), Stop::Ecall);
    for position in [1_200_003, 750_001, 250_000, 1, 0] {
        history.go_back_to(position);
        let mut forwards = start.clone();
        forwards.run(position);
        let state = |it: &Simulator| {
            (
                it.pc(),
                it.elapsed(),
                it.gpr(2),
                it.dmem().clone(),
                it.loop_stack().to_vec(),
            )
        };
        assert!(
            state(history.present()) == state(&forwards),
            "at {position}"
        );
    }
}

#[test]
fn an_edit_lasts_until_the_history_goes_back_past_it() {
    let mut history = History::new(load("nop; nop; addi x2, x2, 1; lw x3, 0(x0); ecall"));
    history.run(1, &mut ());
    history.write(Location::Gpr(2), vec![7]).unwrap();
    assert!(matches!(history.run(LIMIT, &mut ()), Stop::Fault(_)));
    history.go_back_to(4);
    assert_eq!((history.present().pc(), history.present().gpr(2)), (12, 8));
    history.go_back_to(0);
    history.run(3, &mut ());
    assert_eq!(history.present().gpr(2), 1);
}

#[test]
fn snapshots_keep_to_their_budget_and_lose_no_edit() {
    let mut machine = Machine::otbn();
    machine.memories.dmem_bytes = Image::MAX_MEMORY_BYTES;
    let image = image_for(&machine, "1: addi x2, x2, 1; j 1b");
    let mut history = History::new(Simulator::new(image, Config::default()));
    let (mut marks, mut most) = (Vec::new(), 0);
    for round in 1..=12 {
        history.run(18 * LIMIT, &mut ());
        history.write(Location::Gpr(3), vec![round]).unwrap();
        marks.push((
            history.present().instructions(),
            history.present().gpr(2),
            round,
        ));
        most = history.snapshot_bytes().max(most);
    }
    let budget = History::SNAPSHOT_BUDGET_BYTES;
    assert!((budget / 2..=budget).contains(&most), "{most}");
    for (position, count, round) in [marks[10], marks[2], marks[1]] {
        history.go_back_to(position);
        let present = history.present();
        assert_eq!((present.gpr(2), present.gpr(3)), (count, round.into()));
    }
}
