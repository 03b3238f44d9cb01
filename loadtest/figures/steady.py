"""What a recorded match of the `steady` scenario costs a server, by thread and by stage."""

import re
import statistics
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from live import OURS, Server, wait_until
from runs import ROOT, RunFailed, Runner
from tables import Figure, Findings, table

MATCHES, CLIENTS_PER_MATCH = 200, 5
WARM_UP_S, MEASURED_S = 30, 10  # the bots have most of their towers after the first
MS = "{:.2f} ms"

# CPU or wall time in seconds since the start, or later in milliseconds a match and second.
Costs = dict[str, float]


def times_so_far(server: Server) -> Costs:
    times = {f"Thread `{name}`": cpu_s for name, cpu_s in server.cpu_s_by_thread().items()}
    times["All threads"] = sum(times.values())
    for series, wall_s in server.metrics().items():
        if stage := re.fullmatch(r'redoubt_stage_duration_seconds_sum\{stage="(\w+)"\}', series):
            times[f"Stage `{stage[1]}`"] = wall_s
    return times


def costs_of(program: Path, matches: int) -> Costs:
    with TemporaryDirectory() as data, Server(data, program=program) as server:
        load = [str(ROOT / "build/bin/redoubt-loadtest"), "--scenario", "steady",
                "--matches", str(matches), "--url", server.play, "--ops-url", server.ops]
        with subprocess.Popen(load, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as bots:
            try:
                clients = matches * CLIENTS_PER_MATCH
                wait_until(lambda: server.metrics()["redoubt_clients"] == clients, "all joined")
                time.sleep(WARM_UP_S)
                before, start = times_so_far(server), time.monotonic()
                time.sleep(MEASURED_S)
                after, elapsed_s = times_so_far(server), time.monotonic() - start
                if server.metrics()["redoubt_clients"] != clients:
                    raise RunFailed("clients left during the measurement")
            finally:
                bots.kill()
    return {part: 1000 * (after[part] - before.get(part, 0)) / elapsed_s / matches
            for part in after}


def medians(rounds: list[Costs]) -> Costs:
    return {part: statistics.median(each[part] for each in rounds) for part in rounds[0]}


def steady(runner: Runner) -> Findings:
    programs = [OURS, *([runner.other_server] if runner.other_server else [])]
    rounds = [[costs_of(program, MATCHES) for program in programs] for _ in range(runner.rounds)]
    ours, *others = (medians(list(each)) for each in zip(*rounds))
    alone = costs_of(OURS, 1)

    figures = [Figure("CPU a second for each of 200 matches", ours["All threads"], MS)]
    for other in others:
        share = ours["All threads"] / other["All threads"]
        figures += [Figure("The same on the other server", other["All threads"], MS),
                    Figure("This one over the other", share, "{:.2f}×", ("at most", 1 / 3))]
        other.pop("Thread `redoubt`", None)  # it may have left all its threads unnamed
    columns = [alone, ours, *others]
    parts = sorted((part for part in ours if ours[part] >= 0.04), key=lambda part: -ours[part])
    rows = [[part, *(f"{costs[part]:.2f}" if part in costs else "" for costs in columns)]
            for part in sorted(parts, key=lambda part: part.startswith("Stage"))]
    head = ["Milliseconds a match and second", "One match", "200 matches", "200 on the other"]
    return Findings(figures, [table(head[: len(columns) + 1], rows)])
