"""The drill's troubles. Each yields its name in the runbook while it lasts."""

import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from processes import PROGRAMS, Failure
from prometheus import Json, Prometheus
from stack import Stack, start_server

USUAL_LOAD = ("--matches=4", "--players=4", "--enemies=150")


@dataclass
class Site:
    """The server that the troubles are given to."""

    stack: Stack
    prometheus: Prometheus

    @property
    def slow_disk_flag(self) -> Path:
        return self.stack.folder / "slow-disk"

    def start_server(self) -> None:
        # With one thread, the same match is too heavy however many cores there are.
        start_server(
            self.stack, PROGRAMS, ["--threads=1", "--log-format=json", "--log-level=info"],
            {
                "LD_PRELOAD": str(PROGRAMS / "redoubt-slow-disk.so"),
                "SLOW_DISK_FLAG": str(self.slow_disk_flag),
            },
        )

    def start_load(self, name: str, *flags: str) -> None:
        self.stack.start(
            name, PROGRAMS / "redoubt-loadtest", f"--url=http://{self.stack.play}",
            "--duration=2h", *flags,
        )

    def admin(self, *words: str) -> Json:
        command = [
            str(PROGRAMS / "redoubt"), "admin", *words, "--json", f"--url=http://{self.stack.ops}",
            f"--token-file={self.stack.folder / 'data/admin.token'}",
        ]
        ended = subprocess.run(command, capture_output=True, text=True, check=False)
        if ended.returncode != 0:
            raise Failure(f"redoubt admin {words[0]}: {ended.stderr.strip()}")
        return json.loads(ended.stdout)

    def matches_logged_as_slow(self) -> set[str]:
        lines = [line for line in self.stack.log_of("redoubt").splitlines() if '"slow: ' in line]
        return {json.loads(line)["match"] for line in lines}


def heavy_match(site: Site) -> Iterator[str]:
    site.start_load("heavy load", "--matches=1", "--players=1", "--enemies=2000000")
    yield "A heavy match"
    matches = site.admin("matches")["matches"]
    heavy = max(matches, key=lambda match: int(match["enemies"]))["id"]
    if matches[0]["id"] != heavy:
        raise Failure(f"`redoubt admin matches` starts with {matches[0]['id']}, not with {heavy}")
    if heavy not in site.matches_logged_as_slow():
        raise Failure(f"the log does not name {heavy} as slow")
    site.stack.kill("heavy load")
    site.admin("end", heavy)


def slow_disk(site: Site) -> Iterator[str]:
    site.slow_disk_flag.touch()
    yield "A slow disk"
    site.slow_disk_flag.unlink()


def slow_link(site: Site) -> Iterator[str]:
    # Clients that join together are pinged together, so a short range needs a wide majority.
    site.start_load("distant load", "--matches=16", "--players=4", "--enemies=150", "--delay=200ms")
    yield "A slow link"
    site.stack.kill("distant load")


def crash(site: Site) -> Iterator[str]:
    site.stack.kill("redoubt")
    site.stack.kill("load")
    yield "A crash"
    site.start_server()
    site.stack.wait_for(
        lambda: "it is still down" if "RedoubtDown" in site.prometheus.alerts("firing") else ""
    )
    yield "A restart"


# The crash is last, since the restart's alert outlasts the drill.
TROUBLES: dict[str, Callable[[Site], Iterator[str]]] = {
    "match": heavy_match,
    "disk": slow_disk,
    "link": slow_link,
    "crash": crash,
}
