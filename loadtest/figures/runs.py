"""Runs `redoubt bench` and `redoubt-baseline`, and remembers the commands for the page."""

import json
import os
import platform
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]

Command = list[str]
Report = dict[str, Any]


class RunFailed(Exception):
    pass


def hardware() -> str:
    about = Path("/proc/cpuinfo").read_text(encoding="utf-8")
    model = re.search(r"^model name\s*: (.*)", about, re.MULTILINE)
    virtual = " virtual" if " hypervisor" in about else ""
    memory_gib = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"Measured on {len(os.sched_getaffinity(0))}{virtual} cores of "
        f"{model[1] if model else platform.machine()}, with {memory_gib:.0f} GiB of memory, "
        f"under {platform.freedesktop_os_release()['PRETTY_NAME']}."
    )


@dataclass
class Runs:
    """The reports of one command, run several times."""

    reports: list[Report] = field(default_factory=list)

    def __getitem__(self, path: str) -> float:
        """The median of a number in them, named as in "tick_ms.p50"."""
        values: list[Any] = self.reports
        for key in path.split("."):
            values = [value[key] for value in values]
        return float(statistics.median(values))


@dataclass
class Runner:
    rounds: int
    most_ticks: int
    images: Path  # relative to the top of the repository, as are all paths in commands
    other_server: Path | None = None  # another build of `redoubt`, to compare with
    commands: list[str] = field(default_factory=list)

    def ours(self, scene: str, ticks: int, *more: str, **flags: object) -> Command:
        command = ["redoubt", "bench", "--scene", scene]
        flags["ticks"] = min(ticks, self.most_ticks)
        for name, value in flags.items():
            command += ["--" + name.replace("_", "-"), str(value)]
        return [*command, *more, "--json"]

    def stock(self, scene: str, ticks: int, *agents: int) -> Command:
        return ["redoubt-baseline", scene, *map(str, (*agents, min(ticks, self.most_ticks)))]

    def call(self, command: Command) -> bytes:
        line = " ".join(command)
        print(" ", line, file=sys.stderr, flush=True)
        program = ROOT / "build/bin" / command[0]
        ended = subprocess.run([program, *command[1:]], cwd=ROOT, capture_output=True, check=False)
        if ended.returncode != 0:
            complaint = ended.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise RunFailed(f"`{line}` ended with status {ended.returncode}: {complaint}")
        return ended.stdout

    def run(self, command: Command) -> Report:
        if " ".join(command) not in self.commands:
            self.commands.append(" ".join(command))
        start = time.monotonic()
        report: Report = json.loads(self.call(command))
        return report | {"command_ms": 1000 * (time.monotonic() - start)}

    def interleave(self, *commands: Command) -> list[Runs]:
        """Runs the commands in turn, round after round, so that a drifting machine slows all."""
        results = [Runs() for _ in commands]
        for _ in range(self.rounds):
            for runs, command in zip(results, commands):
                runs.reports.append(self.run(command))
        return results

    def sweep(self, command: Command, chart: str = "", repeat: bool = True) -> list[Report]:
        """The points of a `--sweep`, which interleaves its own rounds."""
        flags = ["--rounds", str(self.rounds)] if repeat else []
        if chart:
            flags += ["--svg", f"{self.images}/{chart}.svg"]
        points: list[Report] = self.run(command + flags)["sweep"]
        return points
