"""Gathers what the drill checks, from the clients, the database and the servers."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from checks import Evidence, Row
from cluster import Cluster
from history import History

PAGE = 1000  # the most results that one request lists
RESULTS_S = 15  # for the last results to be written
REPLAYS_S = 5  # a recording goes on for 3 s after the result


def watch_writes(cluster: Cluster) -> None:
    """Call it once a server has made the tables."""
    cluster.postgres.run(Path(__file__).with_name("owners.sql").read_text(encoding="utf-8"))


def all_results(cluster: Cluster) -> list[Row]:
    results: list[Row] = []
    while True:
        before = f"&before={results[-1]['id']}" if results else ""
        page = cluster.admin(f"results?limit={PAGE}{before}")["results"]
        results += page
        if len(page) < PAGE:
            return results


def verify_replay(cluster: Cluster, match: str) -> str:
    """Returns a complaint, or nothing."""
    def replay(*words: str | Path) -> str:
        return subprocess.run(
            [cluster.programs / "redoubt", "replay", *words], capture_output=True, text=True,
            env={"REDOUBT_DATABASE_URL": cluster.postgres.url()}, check=True).stdout

    path = cluster.folder / f"{match}.rdr"
    try:
        replay("export", match, path)
        replay("verify", path)
        result = json.loads(replay("info", "--json", path))["result"]
    except subprocess.CalledProcessError as error:
        return " ".join(f"{error.cmd[2]} failed: {error.stdout} {error.stderr}".split())
    finally:
        path.unlink(missing_ok=True)
    return "" if result in ("won", "lost") else f"it is {result}"


def gather(
    cluster: Cluster, history: History, load_report: Row, recoveries: dict[str, int],
) -> Evidence:
    history.read()
    time.sleep(max(0, history.last_ending + REPLAYS_S - time.monotonic()))
    deadline = time.monotonic() + RESULTS_S
    while time.monotonic() < deadline and (
            history.ended - {result["match"] for result in all_results(cluster)}):
        time.sleep(0.5)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        matches = sorted(history.ended)
        replays = dict(zip(matches, pool.map(lambda match: verify_replay(cluster, match), matches)))
    problems = dict(load_report["problems"])
    if load_report["desyncs"] > 0:
        problems["a snapshot failed its checks"] = load_report["desyncs"]
    # A match moves from the first to the second, so they are read in this order.
    stored = cluster.postgres.rows("SELECT id, set_aside FROM redoubt.matches")
    results = all_results(cluster)
    writes = cluster.postgres.rows("SELECT * FROM drill.writes ORDER BY number")
    return Evidence(history.events, problems, writes, stored, results, recoveries, replays)
