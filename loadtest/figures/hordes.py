"""The figures of docs/performance.md for a million enemies, which take a quarter of an hour."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis import BUDGET_MS, HORDES, largest_within_budget, search
from live import Server, wait_until
from runs import Command, Runner
from sections import COUNT, MB, MEDIAN, MS, SHARE, TIMES
from tables import Figure, Findings, table
from watcher import BINARY, Watcher, client_message, hello_for

MILLION = 1_000_000
P99 = "tick_ms.p99"
CHECKPOINT_TICKS = 150  # of a million
RING = ("--map", "loadtest/figures/ring.toml", "--threads", "2")


def assault(runner: Runner) -> Findings:
    def scene(enemies: int, threads: int) -> Command:
        return runner.ours("assault", 600, enemies=enemies, towers=1000, threads=threads)

    stock, one, two = runner.interleave(
        runner.stock("horde", 90, 5000), scene(MILLION, 1), scene(MILLION, 2)
    )
    reports = {MILLION: next(each for each in two.reports if each["tick_ms"]["p99"] == two[P99])}

    def probe(enemies: int) -> float:
        if enemies not in reports:
            reports[enemies] = runner.run(scene(enemies, 2))
        return float(reports[enemies]["tick_ms"]["p99"])

    probes = search(probe, HORDES, MILLION, 3)
    probe(HORDES[-1])
    rows = [
        [COUNT.format(size), COUNT.format(report["enemies_min"]),
         MS.format(report["tick_ms"]["p50"]), MS.format(report["tick_ms"]["p99"]),
         f"{report['work_over_span']:.0f}"]
        for size, report in sorted(reports.items())
    ]
    head = ["Enemies tried", "Fewest alive", "Median tick", "p99 tick", "Work over span"]
    hashes = {report["state_hash"] for report in one.reports + two.reports}
    return Findings([
        Figure("Median tick of stock, 5,000 enemies", stock[MEDIAN], MS),
        Figure("Median tick, 1,000,000 enemies", two[MEDIAN], MS),
        Figure("p99 tick", two[P99], MS, ("at most", stock[MEDIAN])),
        Figure("Worst tick", two["tick_ms.max"], MS),
        Figure("Fewest enemies alive", two["enemies_min"], COUNT, ("at least", MILLION)),
        Figure("Soldiers a square metre", two["density_per_m2.mean"], "{:.1f}"),
        Figure("Vehicles", two["vehicles"], COUNT),
        Figure("Checkpoints written", two["checkpoints"], COUNT, ("over", 0)),
        Figure("Peak memory", two["peak_rss_mb"], MB),
        Figure("Work over span", two["work_over_span"], "{:.1f}", ("at least", 64)),
        Figure("Two threads over one", one[MEDIAN] / two[MEDIAN], TIMES, ("at least", 1.85)),
        Figure("State hashes among these runs", len(hashes), COUNT, ("at most", 1)),
        Figure(f"Most enemies with a p99 tick in {BUDGET_MS} ms",
               largest_within_budget(probes), COUNT),
    ], [table(head, rows)])


def quantile_ms(before: dict[str, float], after: dict[str, float], share: float) -> float:
    """The upper bound of the histogram bucket that holds that share of the ticks in between."""
    buckets = sorted(
        (float(bound[1]), count - before[series])
        for series, count in after.items()
        if (bound := re.fullmatch(r'redoubt_update_duration_seconds_bucket\{le="(.*)"\}', series))
    )
    return 1000 * next(bound for bound, count in buckets if count >= share * buckets[-1][1])


def late_share(before: dict[str, float], after: dict[str, float]) -> float:
    late, ticks = "redoubt_ticks_late_total", "redoubt_tick_duration_seconds_count"
    return (after[late] - before[late]) / (after[ticks] - before[ticks])


def wave(runner: Runner) -> Findings:
    """The server is killed as a checkpoint falls due, when most is to be run again."""
    (stock,) = runner.interleave(runner.stock("horde", 90, 5000))
    flags = (*RING, "--rules", "loadtest/figures/wave.toml")
    with TemporaryDirectory() as data:
        with Server(data, *flags) as server:
            match = server.open_match()
            player = Watcher(server.play, hello_for(match, spectator=False))
            player.read_for(0.5)
            start = {"sequence": 1, "action_type": "Start", "action": {}}
            player.send(BINARY, client_message("Command", start))
            empty = server.metrics()
            player.read_for(61)
            entered = server.metrics()
            player.read_for(60)
            packed = server.metrics()
            player.read_for(30)
            jammed = server.metrics()
            while (killed_at := server.matches()[match]["tick"]) % CHECKPOINT_TICKS > 2:
                player.read_for(0.01)
        saved_at = max(int(file.stem) for file in Path(data).rglob("*.checkpoint"))
        with Server(data, *flags) as server:
            began = time.monotonic()
            exact = 'redoubt_recoveries_total{outcome="exact"}'
            wait_until(lambda: server.metrics()[exact] == 1, "the match is recovered")
            resumed_s = time.monotonic() - began
    alive = 'redoubt_entities{kind="enemy"}'
    limit = ("at most", stock[MEDIAN])
    return Findings([
        Figure("Median tick of stock, 5,000 enemies", stock[MEDIAN], MS),
        Figure("Alive a second after the wave is due in", entered[alive], COUNT,
               ("at least", MILLION)),
        Figure("Alive at the end", jammed[alive], COUNT, ("at least", MILLION)),
        Figure("p99 tick while it enters, at most", quantile_ms(empty, entered, 0.99), MS, limit),
        Figure("p99 tick in the jam, at most", quantile_ms(packed, jammed, 0.99), MS, limit),
        Figure("Late ticks", late_share(empty, jammed), "{:.2%}", ("under", 0.01)),
        Figure("Ticks since the last whole checkpoint, when killed", killed_at - saved_at, COUNT,
               ("at least", CHECKPOINT_TICKS)),
        Figure("Resumed after `kill -9`, once the map is ready", resumed_s, "{:.1f} s",
               ("at most", 5)),
    ])


def sharing(_runner: Runner) -> Findings:
    with TemporaryDirectory() as data, Server(data, *RING) as server:
        matches = [server.open_match(enemies=MILLION * 9 // 10) for _ in range(2)]
        wait_until(lambda: all(server.matches()[match]["tick"] > 60 for match in matches),
                   "both matches run")
        before = server.metrics()
        time.sleep(20)
        after = server.metrics()
    forked, ticks = (
        after[series] - before[series]
        for series in ("redoubt_barrier_wait_seconds_count", "redoubt_tick_duration_seconds_count")
    )
    return Findings([
        Figure("Ticks of two matches of 900,000 that forked", forked / ticks, SHARE,
               ("over", 0.99)),
        Figure("Their p99 tick, at most", quantile_ms(before, after, 0.99), MS),
        Figure("Late ticks", late_share(before, after), "{:.2%}", ("under", 0.01)),
    ])


SECTIONS: dict[str, Callable[[Runner], Findings]] = {
    section.__name__: section for section in (assault, wave, sharing)
}
