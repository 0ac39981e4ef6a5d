"""Checks for duplicate C++ type names, an ODR violation that the linker does not report."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[2]
TYPE_DEFINITION_PATTERN = re.compile(
    r"^(?:struct|class|enum class) (\w+)(?: final)?(?: :[^:;{][^;{]*)? \{", re.M
)


def find_type_names(path: Path) -> list[str]:
    """Returns the qualified names of the types in `path`, excluding anonymous namespaces."""
    text = re.sub(r"^namespace \{$.*?^\}  // namespace$", "", path.read_text(), flags=re.M | re.S)
    sections = re.split(r"^namespace ([\w:]+) \{$", text, flags=re.M)[1:]
    return [
        f"{namespace}::{name}"
        for namespace, body in zip(sections[::2], sections[1::2], strict=True)
        for name in TYPE_DEFINITION_PATTERN.findall(body)
    ]


def test_qualified_type_names_are_unique():
    paths_by_type = defaultdict(list)
    for directory in ("src", "apps", "python"):
        for path in (ROOT / directory).rglob("*.[ch]pp"):
            for name in find_type_names(path):
                paths_by_type[name].append(str(path.relative_to(ROOT)))
    assert len(paths_by_type) > 200
    assert {name: paths for name, paths in paths_by_type.items() if len(paths) > 1} == {}
