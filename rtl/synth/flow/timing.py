"""The shortest clock period of a mapped design, from OpenSTA."""

import re
from itertools import groupby

from .design import FlowError
from .elaborate import label
from .netlist import Bit, Json, Module, bits_of
from .tools import Entry, liberty, progress, run

CLOCK = "clk_i"

SCRIPT = """
read_liberty cells.lib
read_verilog design.v
link_design design
create_clock -name clock -period 0 clock
set_input_delay 0 -clock clock [get_ports i*]
set_output_delay 0 -clock clock [all_outputs]
report_checks -path_group clock -digits 3 > path.txt
"""


def verilog(flat: Module) -> str:
    """Cell number N is gN, or if it is a macro, the flops gN_0, gN_1 and so on."""
    clocks = set(flat.inputs.get(CLOCK, ()))
    inputs = set(bits_of(flat.inputs)) - clocks
    outputs = {bit for bit in bits_of(flat.outputs) if isinstance(bit, int)} - inputs

    def net(bit: Bit) -> str:
        if isinstance(bit, str):
            return "1'b1" if bit == "1" else "1'b0"
        return "clock" if bit in clocks else f"{'i' if bit in inputs else 'n'}{bit}"

    ports = [("input", "clock")]
    ports += [("input", net(bit)) for bit in sorted(inputs)]
    ports += [("output", net(bit)) for bit in sorted(outputs)]
    lines = [f"module design ({', '.join(name for _, name in ports)});"]
    lines += [f"{direction} {name};" for direction, name in ports]
    for index, cell in enumerate(flat.cells):
        if "$" in cell.type:
            pins = [("D", bit) for bit in bits_of(cell.inputs) if bit not in clocks]
            pins += [("Q", bit) for bit in bits_of(cell.outputs)]
            for number, (pin, bit) in enumerate(pins):
                lines.append(f"DFFPOSX1 g{index}_{number} (.CLK(clock), .{pin}({net(bit)}));")
        else:
            wired = (f".{pin}({net(bit)})" for pin, [bit] in (cell.inputs | cell.outputs).items())
            lines.append(f"{cell.type} g{index} ({', '.join(wired)});")
    return "\n".join([*lines, "endmodule\n"])


def critical_path(flat: Module, hidden: set[tuple[str, ...]]) -> tuple[float, list[Json]]:
    """The period in ns, and its parts by instance. One in `hidden` counts towards its parent."""
    files = {"design.v": verilog(flat), "cells.lib": liberty(), "script.tcl": SCRIPT}
    entry = Entry("timing", files)
    if not entry.exists():
        progress("Timing")
        entry.store(run(["sta", "-no_splash", "-exit", "script.tcl"], files, "path.txt"))
    report: str = entry.load()
    slack = re.search(r"(-?[\d.]+)\s+slack", report)
    if not slack:
        raise FlowError(f"OpenSTA found no path:\n{report}")

    def owner(number: str) -> str:
        cell = flat.cells[int(number)]
        path = (*cell.path, cell.name) if "$" in cell.type else cell.path
        return label(path[:-1] if path in hidden else path)

    arrival = report.partition("data arrival time")[0]
    pins = re.findall(r"^\s*([\d.]+)\s+[\d.]+ [v^] g(\d+)[_/]", arrival, re.MULTILINE)
    steps = [(owner(number), float(delay)) for delay, number in pins]
    period = -float(slack[1])
    if steps:  # the set-up time belongs to the flop at the end
        steps.append((steps[-1][0], period - sum(delay for _, delay in steps)))
    return period, [
        {"path": path, "delay_ns": round(sum(delay for _, delay in group), 3)}
        for path, group in groupby(steps, key=lambda step: step[0])
    ]
