"""The command line. `rutile synth` passes its options on, and has the help for them."""

import argparse
import gc
import json
import sys
from dataclasses import asdict

from . import asic, fpga_block, protections
from .comparison import comparison
from .design import Design, FlowError, meant_by
from .elaborate import Unit, elaborate, label
from .netlist import Json
from .summary import as_text, measure, protections_text


def find_unit(design: Design, top: Unit, wanted: str) -> Unit:
    units = {
        label(path): unit
        for path, unit in top.instances()
        if path and unit.definition in design.units
    }
    if wanted not in units:
        raise FlowError(f"{design.name} has no module `{wanted}`; it has {', '.join(units)}")
    return units[wanted]


def summarise(design: Design, options: argparse.Namespace) -> list[Json]:
    if design.for_fpga:
        if options.check or options.module or options.no_fpga:
            raise FlowError(f"--check, --module and --no-fpga do not apply to {design.name}")
        return [fpga_block.measure(design)]
    top = elaborate(design)
    if options.check:
        found = protections.check(design, top, protections.unmapped(top), mapped=False)
        return [{"design": design.name, "protections": asdict(found)}]
    if options.module:
        top = find_unit(design, top, options.module)
    efforts = list(asic.EFFORTS) if options.effort == "all" else [options.effort]
    return [
        measure(
            design,
            top,
            effort,
            with_fpga=effort == efforts[0] and not options.no_fpga,
            whole=not options.module,
        )
        for effort in efforts
    ]


def main() -> int:
    parser = argparse.ArgumentParser(prog="rutile synth")
    parser.add_argument("--target", default="otbn")
    parser.add_argument("--effort", choices=[*asic.EFFORTS, "all"], default="fast")
    parser.add_argument("--module")
    for flag in ("--no-fpga", "--check", "--json"):
        parser.add_argument(flag, action="store_true")
    options = parser.parse_args()
    # Netlists are millions of small objects, which the collector would scan again and again.
    gc.set_threshold(2_000_000)

    try:
        designs = [design for name in options.target.split(",") for design in meant_by(name)]
        summaries = [summary for design in designs for summary in summarise(design, options)]
    except (FlowError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if options.json:
        print(json.dumps(summaries[0] if len(summaries) == 1 else summaries, indent=1))
    elif options.check:
        print(
            "\n".join(f"{it['design']}: {protections_text(it['protections'])}" for it in summaries)
        )
    else:
        texts = (fpga_block.as_text(it) if "xcup" in it else as_text(it) for it in summaries)
        print("\n\n".join(texts))
        for effort in asic.EFFORTS:
            if len(alike := [it for it in summaries if it.get("effort") == effort]) > 1:
                print("\n" + comparison(alike, designs[0].together))
    return int(any(it.get("protections", {}).get("violations") for it in summaries))


if __name__ == "__main__":
    sys.exit(main())
