"""Every link in the manual leads somewhere, and every file that it names exists."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
FOLDERS = ("crates", "docs", "examples", "firmware", "mk", "rtl")
SOURCES = ("rs", "sv", "s", "S", "c", "h", "py", "mk", "toml", "sql")

LISTING = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")
# A word in capitals is a placeholder, as in mk/AREA.mk, so neither pattern takes one.
FROM_THE_ROOT = re.compile(rf"(?<![\w/.-])(?:{'|'.join(FOLDERS)})/(?![A-Z])[\w/.*-]*[\w/]")
END_OF_A_PATH = re.compile(rf"`((?:[a-z0-9_-]+/)+\w+\.(?:{'|'.join(SOURCES)})|\w+\.(?:rs|sv))`")


def prose(page: Path) -> str:
    return LISTING.sub("", page.read_text())


def anchors(page: Path) -> Iterator[str]:
    """As GitHub makes them from the headings."""
    seen: Counter[str] = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page: Path) -> Iterator[str]:
    for path, anchor in LINK.findall(prose(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{path}#{anchor}" if anchor else path


def missing_files(page: Path, root: Path, files: list[Path]) -> Iterator[str]:
    text = page.read_text()
    yield from (path for path in FROM_THE_ROOT.findall(text) if not any(root.glob(path)))
    for end in END_OF_A_PATH.findall(text):
        if not any(file.as_posix().endswith(f"/{end}") for file in files):
            yield end


def faults(root: Path) -> set[tuple[str, str]]:
    files = [file for folder in FOLDERS for file in root.glob(f"{folder}/**/*.*")]
    found: set[tuple[Path, str]] = set()
    for page in [*root.glob("*.md"), *root.glob("docs/**/*.md")]:
        found.update((page, link) for link in broken_links(page))
        # Upgrade steps name files that are gone.
        if page.name != "CHANGELOG.md":
            found.update((page, path) for path in missing_files(page, root, files))
    for source in files:
        if source.suffix[1:] in SOURCES and source != Path(__file__):
            pages = re.findall(r"\bdocs/[\w/-]+\.md", source.read_text(errors="replace"))
            found.update((source, page) for page in pages if not (root / page).exists())
    return {(file.relative_to(root).as_posix(), name) for file, name in found}


def test_every_link_and_path_resolves():
    assert sorted(faults(ROOT)) == []


@pytest.mark.parametrize(
    ("file", "text", "fault"),
    [
        ("README.md", "[a](docs/gone.md)", "docs/gone.md"),
        ("docs/other.md", "[a](page.md#gone)", "page.md#gone"),
        ("docs/other.md", "[a](page.md#a-comment)", "page.md#a-comment"),
        ("docs/other.md", "[a](#the-ntt-in-c99)", "#the-ntt-in-c99"),
        ("docs/other.md", "See crates/sim/gone.", "crates/sim/gone"),
        ("docs/other.md", "`src/gone.c`", "src/gone.c"),
        ("docs/other.md", "`ib.rs`", "ib.rs"),
        ("crates/sim/other.rs", "// See docs/gone.md.", "docs/gone.md"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, file, text, fault):
    (tmp_path / "docs").mkdir()
    (tmp_path / "crates/sim").mkdir(parents=True)
    (tmp_path / "crates/sim/lib.rs").write_text("// See docs/page.md.")
    (tmp_path / "docs/page.md").write_text(
        "# The `NTT`, in C99\n```\n# A comment\n```\n[a](#the-ntt-in-c99), `sim/lib.rs`, crates/sim"
    )
    assert faults(tmp_path) == set()
    (tmp_path / file).write_text(text)
    assert faults(tmp_path) == {(file, fault)}
