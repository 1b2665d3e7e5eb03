"""`rutile synth` on one module, and its check of the protections."""

import json
import os
import subprocess

from flow import protections
from flow.netlist import Cell, Module, drivers, flatten


def synth(*options):
    command = [os.environ["RUTILE"], "synth", *options]
    return subprocess.run(command, capture_output=True, text=True)


def result(*options):
    done = synth("--json", *options)
    assert done.returncode == 0, done.stderr + done.stdout
    return json.loads(done.stdout)


def test_the_wide_adder_is_no_ripple_chain():
    adder = result("--target", "otbn-simd", "--module", "core/alu/adder_x")
    # A ripple chain takes about 0.1 ns a bit.
    assert 1 < adder["period_ns"] < 4
    assert 3000 < adder["gate_equivalents"] < 7000
    assert abs(sum(it["delay_ns"] for it in adder["critical_path"]) - adder["period_ns"]) < 0.02
    for counts in adder["fpga"].values():
        assert counts["lut"] >= 256 and counts["ff"] == counts["dsp"] == counts["bram"] == 0


def test_every_blanker_is_enabled_straight_from_a_flop():
    for design in result("--check", "--target", "otbn,otbn-simd"):
        found = design["protections"]
        assert found["violations"] == []
        assert found["blanked_bits"] > 3 * 32 * 256


def test_an_unknown_design_is_refused():
    done = synth("--target", "otbn-star")
    assert done.returncode == 2 and "the designs are" in done.stderr


def gate(kind, output, *inputs):
    pins = {pin: [bit] for pin, bit in zip("AB", inputs, strict=False)}
    return Cell(f"g{output}", kind, pins, {"Y": [output]})


def test_a_blanker_that_mixes_or_passes_bits_is_noticed():
    def blanker(*cells):
        return Module({"en_i": [2], "in_i": [3, 4]}, {"out_o": [5, 6]}, [*cells])

    first = gate("AND2X1", 5, 2, 3)
    assert protections.is_gate_by_gate(blanker(first, gate("AND2X1", 6, 2, 4)))
    assert not protections.is_gate_by_gate(blanker(first, gate("BUFX2", 6, 4)))
    assert not protections.is_gate_by_gate(blanker(first, gate("AND2X1", 6, 5, 4)))


def test_flattening_follows_wires_and_constants_through_ports():
    wires = Module({"a": [2]}, {"y": [2, "1"]})
    cells = [Cell("u", "wires", {"a": [2]}, {"y": [3, 4]}), gate("AND2X1", 5, 3, 4)]
    flat = flatten(Module({"in": [2]}, {"out": [5]}, cells), {"wires": wires}.get)
    assert drivers(flat)[flat.outputs["out"][0]].inputs == {"A": flat.inputs["in"], "B": ["1"]}
