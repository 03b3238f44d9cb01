"""Runs an instrumented server through its whole life, with bots. Any sanitizer's report fails it.

The server is killed in mid-play, recovers, is drained, resumes and is interrupted. While bots play,
it answers admin commands and serves metrics, replays and textures. All of it is on loopback.
"""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

TIMEOUT_S = 180
REPORT = re.compile(r"\w+Sanitizer|runtime error:")
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("REDOUBT_")},
    "ASAN_OPTIONS": "detect_stack_use_after_return=1",
    "TSAN_OPTIONS": "second_deadlock_stack=1",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}

# Every gait at once, in matches short enough that some end and store their results.
RULES = """
version = 1
kinds_from = "campaign"
duration_s = 12
base_health = 100000
starting_credits = 5000
wave = [{ start_s = 0, spread_s = 4, enemies = { soldier = 150, tank = 4, flyer = 4 } }]
"""

# Small, because an instrumented server takes a minute to bake a bundled map's texture.
MAP = """
version = 1
generator = { size_m = [48, 24], relief_m = 1 }
"""

RALLY_MAP = """
version = 1
generator = { size_m = [96, 96], relief_m = 2 }
"""

RALLY_RULES = """
version = 1
score_to_win = 0
duration_s = 3600
cars = 101
crates = 10
"""

SCENARIO = """
version = 1
duration = "1h"
match = { players = 3, spectators = 2, commands_per_second = 4 }
mix = { reconnectors = 0.34, reconnect_every = "2s", slow_readers = 0.5, read_pause = "1s" }
"""


class Failure(Exception):
    pass


def say(text: str) -> None:
    print(f"sanitize: {text}", file=sys.stderr, flush=True)


def fetch(url: str) -> bytes:
    # Loopback needs no proxy, whatever the environment says.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, timeout=TIMEOUT_S) as response:
        return bytes(response.read())


class Run:
    """The processes and files of one run. `tools` holds the uninstrumented programs."""

    def __init__(self, program: Path, tools: Path, folder: Path, cleanup: ExitStack) -> None:
        self.program, self.tools, self.folder, self.cleanup = program, tools, folder, cleanup
        self.data = folder / "data"
        self.log = folder / "server.log"
        self.play = self.ops = "http://127.0.0.1:0"
        self.server: subprocess.Popen[bytes]
        for path, text in {
            self.data / "rules/rush.toml": RULES,
            self.data / "rules/rally/crowd.toml": RALLY_RULES,
            self.data / "maps/yard.toml": MAP,
            self.data / "maps/field.toml": RALLY_MAP,
            folder / "scenario.toml": SCENARIO,
        }.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")

    def spawn(self, output: Path, errors: Path, *command: str | Path) -> subprocess.Popen[bytes]:
        with open(output, "wb") as out, open(errors, "ab") as err:
            process = subprocess.Popen(command, stdout=out, stderr=err, env=ENVIRONMENT)
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.kill)
        return process

    def wait_for(self, what: str, look: Callable[[], Any]) -> Any:
        """Returns the first result of `look` that is not empty or false."""
        deadline = time.monotonic() + TIMEOUT_S
        while not (found := look()):
            if self.server.poll() is not None:
                raise Failure(f"the server ended with status {self.server.returncode}")
            if time.monotonic() > deadline:
                raise Failure(f"waited {TIMEOUT_S} s for {what}")
            time.sleep(0.1)
        return found

    def start_server(self) -> None:
        """It keeps the play port of its first start, so that bots can return to their seats."""
        output = self.folder / "server.out"
        flags = ["--listen", self.play.removeprefix("http://"), "--ops-listen", "127.0.0.1:0"]
        flags += ["--data-dir", str(self.data), "--threads", "4", "--drain-seconds", "2"]
        self.server = self.spawn(
            output, self.log, self.program, "serve", "--allow-load-test", *flags
        )
        addresses = re.compile(r"^play: (\S+)/$.*^ops: (\S+)/$", re.MULTILINE | re.DOTALL)
        found = self.wait_for("the addresses", lambda: addresses.search(output.read_text("utf-8")))
        self.play, self.ops = found[1], found[2]

    def expect_clean_exit(self) -> None:
        if (status := self.server.wait(TIMEOUT_S)) != 0:
            raise Failure(f"the server ended with status {status}")

    def start_bots(self) -> None:
        """Two small matches, and one of each game that is large enough to fork over the pool."""
        log = self.folder / "bots.log"
        common = ["--scenario", str(self.folder / "scenario.toml"), "--url", self.play]
        for load in (
            ("--matches", "2", "--rules", "rush"),
            ("--enemies", "5000"),
            ("--game", "rally", "--map", "field", "--rules", "crowd"),
        ):
            self.spawn(Path(os.devnull), log, self.tools / "redoubt-loadtest", *common, *load)

    def admin(self, *words: str | Path) -> Any:
        flags = ["--url", self.ops, "--data-dir", str(self.data), "--json"]
        command = [str(word) for word in (self.tools / "redoubt", "admin", *words, *flags)]
        return json.loads(subprocess.check_output(command, env=ENVIRONMENT, timeout=TIMEOUT_S))

    def metric(self, pattern: str) -> float:
        """The sum of the series whose name and labels match."""
        text = fetch(f"{self.ops}/metrics").decode()
        return sum(map(float, re.findall(rf"^{pattern} (\S+)$", text, re.MULTILINE)))

    def wait_for_play(self, seconds: float) -> None:
        built = 'redoubt_entities{kind="structure"}'
        before = self.metric(built)
        self.wait_for("the bots to build", lambda: self.metric(built) >= before + 6)
        deadline = time.monotonic() + seconds
        self.wait_for("play", lambda: self.look_around() and time.monotonic() > deadline)

    def look_around(self) -> bool:
        self.metric("redoubt_matches")
        for command in ("status", "matches", "players"):
            self.admin(command)
        for route in ("matches", "catalog", "replays"):
            fetch(f"{self.play}/api/{route}")
        return True

    def wait_for_recovery(self) -> None:
        recovered = 'redoubt_recoveries_total{outcome="exact"}'
        self.wait_for("an exact recovery", lambda: self.metric(recovered))


def download(run: Run) -> None:
    fetch(f"{run.play}/api/maps/meadow.png")
    fetch(f"{run.play}/api/textures?map=yard&side=1024")

    def recorded() -> Any:
        return json.loads(fetch(f"{run.play}/api/replays"))["replays"]

    replay = f"{run.play}/api/replays/{run.wait_for('a replay', recorded)[0]['id']}"
    for part in ("", "/welcome", "/reels/0"):
        fetch(replay + part)


def administer(run: Run) -> None:
    """On a steady load, which cannot end by itself in the middle of this."""
    matches = run.admin("matches")["matches"]
    match = next(match["id"] for match in matches if match["rules"] == "classic")
    run.admin("trace", match, "--ticks", "5", "--out", run.folder / "trace.json")
    run.admin("announce", "Hello")
    run.admin("kick", match, "2", "--undo")
    run.admin("ban", "--network", "192.0.2.7", "--duration", "1h")
    run.admin("unban", str(run.admin("bans")["bans"][0]["id"]))
    run.admin("end", match)
    run.wait_for("a match's result", lambda: run.admin("results")["results"])
    run.admin("audit")


def exercise(run: Run, seconds: float) -> None:
    say("play, and a kill")
    run.start_server()
    run.start_bots()
    run.wait_for_play(seconds)
    run.server.kill()
    run.server.wait()

    say("recovery, play, admin commands and a drain")
    run.start_server()
    run.wait_for_recovery()
    run.start_bots()
    run.wait_for_play(seconds)
    download(run)
    administer(run)
    run.admin("drain")
    run.expect_clean_exit()

    say("resuming, and an interrupt")
    run.start_server()
    run.wait_for_recovery()
    run.server.send_signal(signal.SIGINT)
    run.expect_clean_exit()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the instrumented redoubt")
    parser.add_argument("tools", type=Path, help="the folder of redoubt and redoubt-loadtest")
    parser.add_argument("--seconds", type=float, default=5, help="of play, after each start")
    options = parser.parse_args()
    failure = None
    with TemporaryDirectory() as folder:
        with ExitStack() as cleanup:
            run = Run(options.program, options.tools, Path(folder), cleanup)
            try:
                exercise(run, options.seconds)
            except (Failure, OSError, subprocess.SubprocessError) as error:
                failure = str(error)
        log = run.log.read_text("utf-8", errors="replace")
    if REPORT.search(log):
        failure = "a sanitizer made a report"
    if failure:
        print(log, end="")
    say(f"the server failed: {failure}" if failure else "the server is clean")
    return 1 if failure else 0


if __name__ == "__main__":
    sys.exit(main())
