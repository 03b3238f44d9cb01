"""Browsers that play both games on a cluster."""

import json
import os
import re
import secrets
import signal
from collections.abc import Sequence
from typing import Any

from cluster import Cluster
from processes import ROOT, Failure

NAME = "redoubt-loadtest"
PLAYERS = 4
# Two matches of tower defense for each rally.
KINDS = {"defense": "share = 2", "rally": "share = 1\nview_m = 400"}
USUAL_RULES = {"defense": "classic", "rally": "free_for_all"}


def short_rules(game: str, seconds: int) -> str:
    """The game's usual rules, cut short. Enemies destroy nothing, so what is built must stand."""
    path = ROOT / f"server/games/{game}/rules/{USUAL_RULES[game]}.toml"
    head, *waves = path.read_text(encoding="utf-8").split("[[wave]]")
    head = re.sub(r"(?m)^duration_s = .*", f"duration_s = {seconds}", head)
    enemies, mark, structures = head.partition("[[structure]]")
    enemies = re.sub(r"(?m)^damage = .*", "damage = 0", enemies)
    waves = [wave for wave in waves if int(re.findall(r"start_s = (\d+)", wave)[0]) < seconds]
    return "[[wave]]".join([enemies + mark + structures, *waves])


class Load:
    """Make it before the servers start, since they must know its token and its rules."""

    def __init__(self, cluster: Cluster, match_seconds: Sequence[int] = ()) -> None:
        """Matches are of these lengths, so that they end at different times, or else as usual."""
        self.cluster = cluster
        self.token = secrets.token_hex(16)
        self.kinds = [] if match_seconds else list(USUAL_RULES.items())
        for game in KINDS:
            folder = cluster.data / ("rules" if game == "defense" else f"rules/{game}")
            folder.mkdir(parents=True, exist_ok=True)
            for seconds in match_seconds:
                rules = short_rules(game, seconds)
                (folder / f"drill-{seconds}.toml").write_text(rules, encoding="utf-8")
                self.kinds.append((game, f"drill-{seconds}"))
        token_file = cluster.folder / "load-test.token"
        token_file.write_text(self.token, encoding="utf-8")
        for server in cluster.servers:
            server.flags += ["--allow-load-test", f"--load-test-token-file={token_file}"]

    def start(self, address: str, matches: int, *flags: str) -> None:
        """Returns once the first clients have joined."""
        scenario = self.cluster.folder / "scenario.toml"
        kinds = "".join(
            f'[[kind]]\ngame = "{game}"\nrules = "{rules}"\nplayers = {PLAYERS}\n{KINDS[game]}\n'
            for game, rules in self.kinds)
        scenario.write_text(f"version = 2\nmix = {{ browsers = 1, cold_caches = 0 }}\n{kinds}",
                            encoding="utf-8")
        self.cluster.start(
            NAME, self.cluster.programs / NAME, f"--url=http://{address}", f"--scenario={scenario}",
            f"--matches={matches}", f"--json={self.cluster.folder / 'load.json'}", *flags,
            variables={"REDOUBT_LOAD_TEST_TOKEN": self.token}, stop_with=signal.SIGKILL)
        self.cluster.wait_for(
            lambda: "" if "the clock starts" in self.cluster.log_of(NAME) else "nobody has joined")

    def finish(self) -> dict[str, Any]:
        """Has the clients leave, and returns the load tester's report."""
        self.cluster.check_running()
        process = self.cluster.processes.pop(NAME)
        os.kill(process.pid, signal.SIGINT)
        self.cluster.wait_for(lambda: "" if process.poll() is not None else f"{NAME} goes on", 0.1)
        path = self.cluster.folder / "load.json"
        if not path.exists():
            raise Failure(f"{NAME} wrote no report\n{self.cluster.log_of(NAME)[-2000:]}")
        report: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        return report
