"""Tests that each documentation page's commands run and that its links resolve."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLES
from thalweg.__main__ import PROGRAM

ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# Maps each placeholder file name in the documentation to the example that substitutes for it.
EXAMPLE_BY_PLACEHOLDER = {
    "river.csv": "cod",
    "new.csv": "cod",
    "logger.csv": "cod",
    "stream.csv": "oxygen",
    "plant.csv": "effluent",
    "wells.csv": "arsenic",
    "rivers.csv": "index",
}


def extract_commands(page: Path) -> list[str]:
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [line for line in lines if re.match(r"thalweg (?!serve)", line)]


@pytest.mark.parametrize("page", list(filter(extract_commands, PAGES)), ids=lambda page: page.name)
def test_commands_run(page, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for name, example in EXAMPLE_BY_PLACEHOLDER.items():
        shutil.copy(EXAMPLES / f"{example}_simulated.csv", tmp_path / name)
    environment = os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    for command in extract_commands(page):
        process = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=tmp_path,
            env=environment | {"HOME": str(tmp_path)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=300,
        )
        assert process.returncode == 0, f"{command}\n{process.stderr.decode()}"


def read_prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def extract_anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.+)", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def extract_links(page: Path) -> list[tuple[Path, str]]:
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", read_prose(page)))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in links]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for target, anchor in extract_links(page):
        assert target.exists()
        assert not anchor or anchor in extract_anchors(target), target


def test_readme_links_to_every_page():
    assert {target for target, _ in extract_links(PAGES[0])} >= set(PAGES[1:])
