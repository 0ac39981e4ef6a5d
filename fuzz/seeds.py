"""Seed corpora for the fuzzers, built from test string literals, fixtures and examples."""

import ast
import csv
import gzip
import json
import re
import struct
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK_DIRECTORY = ROOT / "build-sanitize/fuzzing"
FIXTURES = ROOT / "tests/io/fixtures"
LITERAL_PATTERN = re.compile(
    r'R"\((.*?)\)"|((?:"(?:[^"\\\n]|\\.)*"\s*)+)|\'\\?.\'|//[^\n]*', re.DOTALL
)

# Studies of the oxygen example's first rows. Together they cover every model component.
STUDIES = {
    "derived": "xgboost --derive ratio=TN/COD --inputs ratio,pH --limit 5..",
    "forecast": "linear --horizon 30d --lags 60d --windows 90d --past-of DO",
    "classes": "random_forest --classes 7,9 --inputs Tw,station",
    "groups": "gbm --by station --inputs Tw,pH --transform log",
    "kernel": "svr --inputs Tw,pH --scale z",
    "spread": "ngboost --inputs Tw,pH",
    "median": "adaboost --inputs Tw,pH",
    "categories": "lightgbm --set lightgbm.min_child_samples=2 --inputs Tw,station",
    "blend": "blend --inputs Tw,pH",
}


def extract_literals(*patterns: str) -> Iterator[bytes]:
    """Yields the string literals of the C++ files that match the glob `patterns`."""
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        for raw, quoted in LITERAL_PATTERN.findall(path.read_text()):
            yield (ast.literal_eval(f"({quoted})") if quoted else raw).encode()


def extract_tokens(*patterns: str) -> set[bytes]:
    """Returns dictionary tokens from the string literals of the files that match `patterns`."""
    tokens = (token for text in extract_literals(*patterns) for token in text.split(b", "))
    return {token for token in tokens if 0 < len(token) <= 40 and b".hpp" not in token}


def read_first_lines(path: Path, line_count: int) -> bytes:
    return b"".join(path.read_bytes().splitlines(keepends=True)[:line_count])


def generate_text_seeds() -> Iterator[bytes]:
    for literal in extract_literals("tests/io/*_test.cpp"):
        yield literal if b"\n" in literal else b"Date,TP (mg/L)\n%s,%s\n" % (literal, literal)
    for example in ROOT.glob("examples/*.csv"):
        yield read_first_lines(example, 8)
    yield gzip.compress(b"pH,DO\n7,9\n", mtime=0)
    yield "pH\tTP (µg/L)\n7\t9\n".encode("utf-16")
    for workbook in FIXTURES.glob("samples.*"):
        yield workbook.read_bytes()


def generate_dialect_seeds() -> Iterator[bytes]:
    """Yields each dialect file (built-in or from the tests), followed by each test table."""
    builtin = (ROOT / "src/io/agencies/dialects.toml").read_text()
    sections = re.findall(r"^\[(\w+)\]\n(.*?)(?=^\[\w+\]$|\Z)", builtin, re.MULTILINE | re.DOTALL)
    files = [section.replace(f"[{name}.", "[").encode() for name, section in sections]
    texts = [text for text in extract_literals("tests/io/dialect_test.cpp") if b"\n" in text]
    files += [text for text in texts if b"[columns]" in text]
    for file in files:
        for table in texts:
            yield file + b"\f" + table


def generate_xlsx_seeds() -> Iterator[bytes]:
    workbook = zipfile.ZipFile(FIXTURES / "samples.xlsx")
    names = ["worksheets/sheet1.xml", "styles.xml", "workbook.xml", "_rels/workbook.xml.rels"]
    parts = [workbook.read(f"xl/{name}") for name in names]
    yield b"\f".join([parts[0], b"<sst/>", *parts[1:]])
    yield b"""<w><row r="1"><c r="A1" t="s"><v>0</v></c><c t="str"><f/><v>when</v></c></row>
<row><c><v>7.5</v></c><c s="1"><v>43833.5</v></c><c s="2"><v>0.5</v></c><c t="b"><v>1</v></c></row>
<row><c r="B3" s="1"><v>43834</v></c><c><f/></c></row><mergeCell ref="A2:A3"/></w>\f\
<s><si><t>pH</t><rPh><t>p</t></rPh></si></s>\f\
<s><numFmt numFmtId="164" formatCode="[$-409]0%"/>\
<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></s>\f\
<w><workbookPr date1904="0"/><sheet name="A" id="1"/><sheet name="B" id="1" state="hidden"/></w>\f\
<r><Relationship Id="1" Target="worksheets/sheet1.xml"/>\
<Relationship Type="styles" Target="styles.xml"/>\
<Relationship Type="sharedStrings" Target="sharedStrings.xml"/></r>"""


def generate_ods_seeds() -> Iterator[bytes]:
    yield zipfile.ZipFile(FIXTURES / "samples.ods").read("content.xml")
    for literal in extract_literals("tests/io/workbook_test.cpp"):
        if b"<table-row" in literal:
            yield b'<d><table name="S">%s</table></d>' % literal
    yield b"""<table><table-row><table-cell><p>time</p></table-cell></table-row><table-row>
<table-cell value-type="time" time-value="PT13H05M00S" number-rows-spanned="2"/>
<table-cell value-type="percentage" value="0.5"/></table-row><table-row><covered-table-cell/>
<table-cell value-type="date" date-value="2021-03-04"/></table-row></table>"""


def generate_xls_seeds() -> Iterator[bytes]:
    def pack_record(record_type: int, layout: str, *values: object) -> bytes:
        body = struct.pack(f"<{layout}", *values)
        return struct.pack("<HH", record_type, len(body)) + body

    yield (FIXTURES / "samples.xls").read_bytes()[512:]
    start, end = pack_record(0x809, "H", 0x600), pack_record(0x0A, "")
    workbook = start + pack_record(0xE0, "HH", 0, 0) + pack_record(0xE0, "HH", 0, 14)
    workbook += pack_record(0xFC, "IIHB2s", 1, 1, 2, 0, b"pH")
    workbook += pack_record(0x85, "IBBBB1s", len(workbook) + 17, 0, 0, 1, 0, b"S") + end
    cells = [
        pack_record(0xFD, "HHHI", 0, 0, 0, 0),
        pack_record(0x204, "HHHHB4s", 0, 1, 0, 4, 0, b"date"),
        pack_record(0xBD, "HHHIHIH", 1, 0, 0, 30, 1, 175334, 1),
        pack_record(0x06, "HHHQ", 2, 0, 0, 0xFFFF << 48) + pack_record(0x207, "HB2s", 2, 0, b"<5"),
        pack_record(0x203, "HHHd", 2, 1, 1, 43834.5),
        pack_record(0x205, "HHHH", 3, 0, 0, 1),
        pack_record(0xE5, "5H", 1, 2, 3, 1, 1),
    ]
    yield workbook + start + b"".join(cells) + end


def generate_json_seeds() -> Iterator[bytes]:
    for literal in extract_literals("tests/io/json_test.cpp"):
        if literal.startswith((b"[", b"{")):
            yield literal


def generate_number_format_seeds() -> Iterator[bytes]:
    return extract_literals("tests/io/number_format_test.cpp")


def run_seed_studies() -> Path:
    """Runs STUDIES and returns the directory of their data and output, which the targets read."""
    directory = WORK_DIRECTORY / "studies"
    directory.mkdir(parents=True, exist_ok=True)
    for name, line_count in [("samples.csv", 71), ("new.csv", 7)]:
        (directory / name).write_bytes(
            read_first_lines(ROOT / "examples/oxygen_simulated.csv", line_count)
        )
    for name, options in STUDIES.items():
        arguments = f"study samples.csv --target DO --cv 2 --out {name} --models {options}".split()
        if (learner := options.split()[0]) not in ("linear", "svr", "blend"):
            arguments += ["--set", f"{learner}.n_estimators=2", "--set", f"{learner}.max_depth=2"]
        subprocess.run(
            [ROOT / "build/bin/thalweg", *arguments],
            cwd=directory,
            check=True,
            stdout=subprocess.DEVNULL,
        )
    return directory


def read_new_rows() -> list[dict[str, str]]:
    return list(csv.DictReader((run_seed_studies() / "new.csv").read_text().splitlines()))


def generate_model_seeds() -> Iterator[bytes]:
    for path in run_seed_studies().glob("*/model.thalweg"):
        yield path.read_bytes().partition(b"\n")[2]


def generate_study_seeds() -> Iterator[bytes]:
    run_seed_studies()
    for path in ROOT.glob("examples/*.toml"):
        yield re.sub(rb"#.*\n", b"", path.read_bytes())
    for text in extract_literals("tests/cli/*_test.cpp"):
        if text.lower().startswith(b"parameter"):
            yield b'target = "ccme"\nlimits = "limits.csv"\nreweight = true\n\f' + text
    for command in [
        *STUDIES.values(),
        *map(bytes.decode, extract_literals("tests/cli/*_test.cpp")),
    ]:
        for flag, value in re.findall(r"--([a-z-]+) ('[^']*'|[^ '-][^ ']*)", command):
            start = "" if flag == "target" else 'target = "DO"\n'
            yield f"{start}{flag.replace('-', '_')} = {json.dumps(value.strip(chr(39)))}\n".encode()


def generate_feed_seeds() -> Iterator[bytes]:
    lines = "".join(json.dumps(row) + "\n" for row in read_new_rows()).encode()
    table = (WORK_DIRECTORY / "studies/new.csv").read_bytes()
    for first_byte in range(8):
        for text in (lines, table, table.replace(b",", b";").replace(b".", b",")):
            yield bytes([first_byte]) + text + b"\f" + table


def generate_request_seeds() -> Iterator[bytes]:
    rows = json.dumps({"rows": read_new_rows()[:3], "only": 2})
    for name in STUDIES:
        for route in ("predict", "explain", "predict?format=csv"):
            yield f"/api/studies/{name}/{route}\f{rows}".encode()
    upload_id, upload_directory = "0" * 16, WORK_DIRECTORY / "files"
    (upload_directory / upload_id).mkdir(parents=True, exist_ok=True)
    (upload_directory / upload_id / "samples.csv").write_text("pH,DO\n7,9\n")
    options = {"target": "DO", "cv": 3, "tune": True, "set": ["a=1"], "validate": upload_id}
    for kind in ("study", "explore", "index"):
        job_request = {
            "kind": kind,
            "files": [upload_id],
            "options": options if kind == "study" else {},
        }
        yield b"/api/command?a=%20\f" + json.dumps(job_request).encode()
    job = dict.fromkeys(["kind", "title", "command", "created", "state", "order"], "done")
    yield b"/\f" + json.dumps({**job, "messages": []}).encode()
