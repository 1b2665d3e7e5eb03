//! The dumps, the statistics and the trace.

use rutile_opentitan::case::{Case, Format};
use rutile_opentitan::standalone::{Statistics, Trace, dmem_dump, register_dump};

use crate::support::{LIMIT, PROGRAM, simulator};

#[test]
fn dumps_have_upstreams_layout() {
    let mut simulator = simulator(PROGRAM);
    let stop = simulator.run(LIMIT);
    let registers = register_dump(&simulator);
    assert!(registers.starts_with(
        " ERR_BITS = 0x00000000\n INSN_CNT = 0x0000000b\n STOP_PC = 0x00000008\n x0  = 0x00000000\n"
    ));
    assert!(registers.contains(&format!(
        " x31 = 0x00000000\n w0  = 0x{:064x}\n",
        0x1122_3345
    )));
    let case = Case::read(registers.as_bytes(), Format::Registers, simulator.image()).unwrap();
    let verdict = case.check(&simulator, &stop);
    assert_eq!((verdict.compared, verdict.failures.len()), (67, 0));

    let dmem = dmem_dump(&simulator);
    assert_eq!(dmem.len(), 5 * 8192);
    assert_eq!(dmem[5 * 8..][..5], [1, 0x45, 0x33, 0x22, 0x11]);
    assert_eq!(dmem[5 * 15..][..10], [1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn statistics_count_blocks_calls_and_loops() {
    let mut simulator = simulator(
        "main: li x2, 3
         loop x2, 2
           call outer
           nop
         ecall
         unused: ret
         outer: call inner
           ret
         inner: ret",
    );
    let mut statistics = Statistics::default();
    simulator.run_observed(LIMIT, &mut statistics);
    let report = statistics.report(&simulator);
    for part in [
        "OTBN executed 18 instructions in 43 cycles.\nThe execution stalled for 25 cycles (138.9 percent).",
        "\njal                  6\njalr                 6\naddi                 4\n",
        "\n            1           15\n            3            1\n",
        "\n            1            1\n            5            2\n            7            1\n",
        "Function 0x20 (inner at <text>:9)\n  is called from the following functions\n    * 3 times by function 0x18 (outer",
        "Loops: 1\nLoop body length (instructions): min: 2, max: 2, avg: 2.00\nNumber of iterations: min: 3,",
    ] {
        assert!(report.contains(part), "no {part} in {report}");
    }
    let coverage = statistics.coverage(simulator.image());
    assert!(coverage.contains("DA:4,3\nDA:5,1\nDA:6,0\n"), "{coverage}");
}

#[test]
fn the_trace_has_a_line_for_each_cycle() {
    let (mut simulator, mut text) = (simulator(PROGRAM), Vec::new());
    let mut trace = Trace::new(&mut text);
    simulator.run_observed(LIMIT, &mut trace);
    trace.finish().unwrap();
    let text = String::from_utf8(text).unwrap();
    assert_eq!(text.lines().count() as u64, simulator.elapsed());
    assert!(text.starts_with(
        "00000000 | addi           x3, x0, 7                      | [x03 = 0x00000007]\n"
    ));
    assert!(text.contains("[dmem[0x20..0x3f] = 0x"));
}
