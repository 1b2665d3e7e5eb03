"""Makes the edits of the how-to in a copy of the crates, and runs the test that they add."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = "docs/internals/extending.md"
EDIT = re.compile(r"```diff\n--- (?P<path>.+)\n (?P<after>.+\n)(?P<added>(?:\+.*\n)+)```")


def edit_a_copy(copy: Path) -> int:
    """Makes the copy, and gives the number of its edits."""
    shutil.rmtree(copy, ignore_errors=True)
    for folder in ("crates", "firmware", "rtl"):
        shutil.copytree(ROOT / folder, copy / folder)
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
    return len(edits)


def run_test(copy: Path, target: Path) -> str:
    """Uses the dependencies in `target`. A new folder keeps our crates apart from its own."""
    (copy / "crates").rename(copy / "edited")
    manifest = copy / "Cargo.toml"
    manifest.write_text(manifest.read_text().replace('"crates/', '"edited/'))
    command = ["cargo", "test", "--quiet", "--locked", "--workspace", "--test", "sim", "maxv"]
    for name in re.findall(r"(?m)^(rutile-\w+).*opt-level", manifest.read_text()):
        command.append(f"--config=profile.dev.package.{name}.opt-level=0")
    command.append(f"--target-dir={target}")
    return subprocess.run(command, cwd=copy, stdout=subprocess.PIPE, text=True).stdout


def main(copy: Path, target: Path) -> None:
    count = edit_a_copy(copy)
    printed = run_test(copy, target)
    if "ok. 1 passed" not in printed:
        sys.exit(f"{printed}The steps of {PAGE} do not lead to a passing test.")
    print(f"The {count} edits of {PAGE} work.")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
