"""The figures of docs/hosting.md, from a real server that stores and records its matches."""

import time
from itertools import pairwise
from tempfile import TemporaryDirectory

from live import Server, wait_until
from runs import Runner
from steady import steady
from tables import Figure, Findings, table
from watcher import Watcher, hello_for

PERCENT, MB, COUNT = "{:.2f}%", "{:.1f} MB", "{:,.0f}"


def upkeep(runner: Runner) -> Findings:
    with TemporaryDirectory() as data, Server(data) as server:
        idle = server.share_of_a_core(lambda: time.sleep(20))
        play = ["redoubt-loadtest", "--url", server.play, "--players", "4", "--duration", "3m"]
        classic = server.share_of_a_core(lambda: runner.call(play))
    return Findings([
        Figure("Share of a core, idle", 100 * idle, PERCENT, ("under", 1)),
        Figure("With a `classic` match of four bots", 100 * classic, PERCENT, ("under", 5)),
    ])


def churn(_runner: Runner) -> Findings:
    def open_and_end(matches: int) -> tuple[float, int, int]:
        for _ in range(matches // 20):
            for match in [server.open_match(enemies=150) for _ in range(20)]:
                server.admin("end", match=match)
        wait_until(lambda: server.metrics()["redoubt_matches"] == 0, "the matches have gone")
        time.sleep(2)
        return server.resident_mb(), server.descriptors(), len(server.metrics())

    # The list of replays grows until they reach their limit, so this one is reached early.
    with TemporaryDirectory() as data, Server(data, "--replay-max-mb", "20") as server:
        readings = [open_and_end(2000) for _ in range(5)]
    memory, descriptors, series = (last - first for first, last in zip(readings[0], readings[-1]))
    rows = [[f"{2000 * (i + 1):,}", MB.format(mb), str(files), str(count)]
            for i, (mb, files, count) in enumerate(readings)]
    return Findings([
        Figure("Growth of memory, from match 2,000 to 10,000", memory, MB, ("under", 8)),
        Figure("Of open descriptors", descriptors, COUNT, ("at most", 0)),
        Figure("Of metric series", series, COUNT, ("at most", 0)),
    ], [table(["Matches opened and ended", "Resident", "Descriptors", "Series"], rows)])


def paused_reader(_runner: Runner) -> Findings:
    with TemporaryDirectory() as data, Server(data) as server:
        match = server.open_match(map="caldera", enemies=20_000)
        slow, steady = (Watcher(server.play, hello_for(match)) for _ in range(2))
        for _ in range(10):
            slow.read_for(0.1)
            steady.read_for(0.1)
        before_mb = server.resident_mb()
        steady.read_for(1)
        times = steady.read_for(29)
        growth_mb = server.resident_mb() - before_mb
        slow.read_for(1)
        behind = server.matches()[match]["tick"] - slow.latest_body()["tick"]
    gap_ms = 1000 * max(later - earlier for earlier, later in pairwise(times))
    return Findings([
        Figure("Growth of memory while a reader pauses for 30 s", growth_mb, MB, ("under", 32)),
        Figure("Another's longest wait for a snapshot", gap_ms, "{:.0f} ms", ("under", 134)),
        Figure("Ticks that it is behind, a second after resuming", behind, COUNT, ("at most", 6)),
    ])


def overload(_runner: Runner) -> Findings:
    with TemporaryDirectory() as data, Server(data) as server:
        small = [server.open_match(enemies=150) for _ in range(50)]
        heavy = server.open_match(map="meadow", enemies=2_000_000)
        wait_until(lambda: server.matches()[heavy]["tick"] > 10, "the heavy match runs")
        before = server.matches()
        time.sleep(20)
        after = server.matches()

    def gain(key: str) -> float:
        return float(sum(after[match][key] - before[match][key] for match in small))

    late = 100 * gain("late_ticks") / gain("tick")
    return Findings([
        Figure("The overloaded match's tick", after[heavy]["tick_ms"], "{:.0f} ms", ("over", 34)),
        Figure("Late ticks of 50 small matches beside it", late, PERCENT, ("under", 1)),
    ])


SECTIONS = {section.__name__: section
            for section in (steady, upkeep, churn, paused_reader, overload)}
