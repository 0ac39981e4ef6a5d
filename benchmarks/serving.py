"""Times single-row predictions through the HTTP API, and the app while a study runs.

The load comes from wrk, on the same cores as the server. Each connection sends its next request as
soon as the last is answered, cycling through the rows of a simulated example. Each model comes
from a study with default options.
"""

import argparse
import csv
import json
import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

from support.harness import CORE_COUNT, ROOT, print_heading, print_table

PROGRAM = ROOT / "build/bin/thalweg"
EXAMPLES = {"cod_simulated.csv": "COD", "effluent_simulated.csv": "Effluent COD"}
TOKEN = secrets.token_hex(16)
WRK_SCRIPT = """
local requests, turn = {}, 0
function init(arguments)
  for body in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("POST", nil, nil, body))
  end
end
function request()
  turn = turn % #requests + 1
  return requests[turn]
end
function done(summary, latency)
  local errors = summary.errors
  print(summary.requests / summary.duration * 1e6, latency:percentile(50), latency:percentile(99),
        errors.status + errors.connect + errors.read + errors.write + errors.timeout)
end
"""


def send_request(port: int, path: str, body: bytes | None = None) -> bytes:
    connection = HTTPConnection("127.0.0.1", port)
    headers = {"Authorization": f"Bearer {TOKEN}"}
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    response_body = response.read()
    connection.close()
    if response.status >= 400:
        sys.exit(response_body.decode())
    return response_body


def get_json(port: int, path: str) -> Any:
    return json.loads(send_request(port, path))


@contextmanager
def start_server(workspace: str) -> Iterator[int]:
    """Starts a server in `workspace` and yields its port."""
    options = ["--port", "0", "--workspace", workspace, "--threads", str(CORE_COUNT)]
    command, environment = [str(PROGRAM), "serve", *options], os.environ | {"THALWEG_TOKEN": TOKEN}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=environment) as process:
        try:
            assert process.stderr is not None
            yield int(re.findall(rb":(\d+)/", process.stderr.readline())[0])
        finally:
            process.terminate()


def submit_study(port: int, name: str, **options: object) -> str:
    """Submits a study of the example file `name` and returns the job's URL path."""
    file = json.loads(
        send_request(port, f"/api/files?name={name}", (ROOT / "examples" / name).read_bytes())
    )
    job_request = {"files": [file["id"]], "options": {"target": EXAMPLES[name], **options}}
    job = json.loads(send_request(port, "/api/studies", json.dumps(job_request).encode()))
    return f"/api/studies/{job['id']}"


def run_load_test(
    port: int, job_path: str, name: str, connection_count: int, seconds: int
) -> list[str]:
    headers = [feature["header"] for feature in get_json(port, f"{job_path}/model")["inputs"]]
    with (ROOT / "examples" / name).open(encoding="utf-8", newline="") as file:
        rows = [{header: row[header] for header in headers} for row in csv.DictReader(file)]
    with tempfile.TemporaryDirectory() as directory:
        script, bodies = Path(directory, "load.lua"), Path(directory, "bodies")
        script.write_text(WRK_SCRIPT)
        bodies.write_text("".join(json.dumps({"rows": [row]}) + "\n" for row in rows))
        url = f"http://127.0.0.1:{port}{job_path}/predict"
        options = ["-t1", f"-c{connection_count}", f"-d{seconds}", "-s", str(script)]
        options += ["-H", f"Authorization: Bearer {TOKEN}"]
        output = subprocess.check_output(["wrk", *options, url, "--", str(bodies)], text=True)
    rate, median, p99, errors = map(float, output.splitlines()[-1].split())
    if errors > 0:
        sys.exit(output)
    cells = [f"{rate:,.0f}", f"{median / 1000:.2f}", f"{p99 / 1000:.2f}"]
    return [str(len(headers)), str(connection_count), *cells]


def measure_max_latency(port: int, path: str, body: bytes | None = None) -> str:
    """Returns the maximum latency in milliseconds of 50 requests, each on a new connection."""
    times = []
    for _ in range(50):
        start = time.perf_counter()
        send_request(port, path, body)
        times.append(time.perf_counter() - start)
        time.sleep(0.01)
    return f"{1000 * max(times):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=5, help="of each load")
    seconds = parser.parse_known_args()[0].seconds
    print_heading("Serving predictions", [])
    first_example = next(iter(EXAMPLES))
    with tempfile.TemporaryDirectory() as workspace, start_server(workspace) as port:
        jobs = {name: submit_study(port, name) for name in EXAMPLES}
        while get_json(port, "/api/health")["jobs"] > 0:
            time.sleep(0.1)
        results = [
            ["Idle", *run_load_test(port, job_path, name, connection_count, seconds)]
            for name, job_path in jobs.items()
            for connection_count in (1, 8)
        ]
        study = submit_study(port, first_example, split="random:0.7", repeats=1000)
        results.append(
            [
                "Running a study",
                *run_load_test(port, jobs[first_example], first_example, 8, seconds),
            ]
        )
        files = json.dumps({"files": get_json(port, study)["order"]["files"]}).encode()
        latencies = [
            ["The app's script", measure_max_latency(port, "/app.js")],
            ["The list of studies", measure_max_latency(port, "/api/studies")],
            ["A report", measure_max_latency(port, f"{jobs[first_example]}/files/report.html")],
            ["Reading a dropped file", measure_max_latency(port, "/api/inspect", files)],
        ]
        if get_json(port, study)["state"] != "running":
            sys.exit("The study did not run throughout.")
    header = ["Server", "Inputs", "Connections", "Requests a second", "Median (ms)", "99% (ms)"]
    print_table(header, results)
    print_table(["While a study runs", "Slowest of 50 (ms)"], latencies)


if __name__ == "__main__":
    main()
