"""Makes the edits of the how-to in a copy of the crates, and runs the test that they add."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = "docs/internals/extending.md"
EDIT = re.compile(r"```diff\n--- (?P<path>.+)\n (?P<after>.+\n)(?P<added>(?:\+.*\n)+)```")


def main(work: Path) -> None:
    copy = work / "tree"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(ROOT / "crates", copy / "crates")
    for name in ("Cargo.toml", "Cargo.lock"):
        shutil.copy(ROOT / name, copy)

    page = (ROOT / PAGE).read_text()
    edits = list(EDIT.finditer(page))
    if len(edits) != page.count("```diff"):
        sys.exit(f"{PAGE} has a block that is not one line and its additions")
    for edit in edits:
        path, after = copy / edit["path"], edit["after"]
        text = path.read_text()
        if text.count(after) != 1:
            sys.exit(f"{PAGE}: {edit['path']} does not have this line once:\n{after}")
        path.write_text(text.replace(after, after + re.sub(r"(?m)^\+", "", edit["added"])))

    unoptimised = ["profile.dev", "profile.dev.package.rutile-sim"]
    command = ["cargo", "test", "--quiet", "--locked", "-p", "rutile-sim", "--test", "sim", "maxv"]
    command += [f"--config={profile}.opt-level=0" for profile in unoptimised]
    environment = os.environ | {"CARGO_TARGET_DIR": str(work / "target")}
    done = subprocess.run(command, cwd=copy, env=environment, stdout=subprocess.PIPE, text=True)
    if "ok. 1 passed" not in done.stdout:
        sys.exit(f"{done.stdout}The steps of {PAGE} do not lead to a passing test.")
    print(f"The {len(edits)} edits of {PAGE} work.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
