"""A real `redoubt serve` on loopback, and what can be read of it from outside. Linux only."""

import json
import re
import subprocess
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

from runs import ROOT, Report, RunFailed

PATIENCE_S = 300
OURS = ROOT / "build/bin/redoubt"


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise RunFailed(f"gave up waiting until {what}")
        time.sleep(0.05)


def samples_in(metrics: str) -> dict[str, float]:
    samples = re.findall(r"^([^#].*) (\S+)$", metrics, re.MULTILINE)
    return {series: float(value) for series, value in samples}


class Server:
    """Leaving its `with` block kills it, as a crash would."""

    def __init__(self, data_dir: str, *flags: str, program: Path = OURS) -> None:
        self.process = subprocess.Popen(
            [program, "serve", "--data-dir", data_dir, "--allow-load-test",
             "--listen", "127.0.0.1:0", "--ops-listen", "127.0.0.1:0", "--log-level", "error",
             *flags],
            stdout=subprocess.PIPE, text=True)
        assert self.process.stdout is not None
        ready = self.process.stdout.readline() + self.process.stdout.readline()
        urls: list[str] = re.findall(r"http://\S+(?=/)", ready)
        if len(urls) != 2:
            raise RunFailed(f"the server ended with status {self.process.wait()}")
        self.play, self.ops = urls
        self.token = Path(data_dir, "admin.token").read_text(encoding="utf-8").strip()
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def fetch(self, url: str, body: Report | None = None, token: str = "") -> str:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        request = urllib.request.Request(url, data, headers)
        with self.opener.open(request, timeout=PATIENCE_S) as response:
            text: str = response.read().decode()
        return text

    def open_match(self, **order: object) -> str:
        return str(json.loads(self.fetch(f"{self.play}/api/matches", order))["id"])

    def admin(self, command: str, **arguments: object) -> Any:
        url = f"{self.ops}/admin/api/{command}"
        return json.loads(self.fetch(url, arguments or None, self.token))

    def matches(self) -> dict[str, Report]:
        return {match["id"]: match for match in self.admin("matches")["matches"]}

    def metrics(self) -> dict[str, float]:
        return samples_in(self.fetch(f"{self.ops}/metrics"))

    def cpu_s_by_thread(self) -> dict[str, float]:
        """By name, of the threads that it has now, to the nanosecond."""
        times: dict[str, float] = {}
        for thread in Path(f"/proc/{self.process.pid}/task").iterdir():
            name = (thread / "comm").read_text(encoding="utf-8").strip()
            cpu_ns = int((thread / "schedstat").read_bytes().split()[0])
            times[name] = times.get(name, 0) + cpu_ns / 1e9
        return times

    def cpu_s(self) -> float:
        return sum(self.cpu_s_by_thread().values())

    def share_of_a_core(self, during: Callable[[], object]) -> float:
        cpu_s, start = self.cpu_s(), time.monotonic()
        during()
        return (self.cpu_s() - cpu_s) / (time.monotonic() - start)

    def resident_mb(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_bytes().split()[1]) * 4096 / 1e6

    def descriptors(self) -> int:
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))
