"""One function for each marked region of docs/performance.md, which explains the methods."""

import json
from collections.abc import Callable

from analysis import BUDGET_MS, FLEETS, HORDES, largest_within_budget, overlap_share, search
from runs import ROOT, Command, Report, Runner
from tables import Figure, Findings, table

MS, TIMES, COUNT, SHARE, MB = "{:.2f} ms", "{:.2f}×", "{:,.0f}", "{:.1%}", "{:.0f} MB"
MEDIAN = "tick_ms.p50"

# At this size a siege's own proportions give it 2,000 bodies and 1,000 towers.
SIEGE = 250_000
CARS = 4000


def siege(runner: Runner) -> Findings:
    stock, full, tenth = runner.interleave(
        runner.stock("horde", 90, 5000),
        runner.ours("siege", 300, enemies=SIEGE, bodies=2000, towers=1000, threads=2),
        runner.ours("siege", 300, enemies=SIEGE // 10, threads=2),
    )

    def growth(path: str) -> float:
        return full[path] / (10 * tenth[path])

    most_growth = ("at most", 1.25)
    return Findings([
        Figure("Median tick of stock, 5,000 enemies", stock[MEDIAN], MS),
        Figure("Median tick, 250,000 enemies", full[MEDIAN], MS, ("at most", stock[MEDIAN])),
        Figure("p99 over median", full["tick_ms.p99"] / full[MEDIAN], TIMES, ("at most", 1.3)),
        Figure("Peak memory", full["peak_rss_mb"], MB, ("at most", 500)),
        Figure("Fewest enemies alive", full["enemies_min"], COUNT, ("at least", SIEGE)),
        Figure("Fewest bodies awake", full["bodies_awake_min"], COUNT, ("at least", 2000)),
        Figure("Work over span", full["work_over_span"], "{:.1f}", ("at least", 12)),
        Figure("Time per enemy, over that at 25,000", growth(MEDIAN), TIMES, most_growth),
        Figure("Memory per enemy, over that at 25,000", growth("peak_rss_mb"), TIMES, most_growth),
    ])


def density(runner: Runner) -> Findings:
    def crowd(per_m2: float) -> Command:
        return runner.ours("horde", 60, enemies=SIEGE, bodies=0, density=per_m2, threads=2)

    both = runner.interleave(crowd(0.4), crowd(7))
    sparse, dense = (1e6 * runs["work_ms"] / SIEGE for runs in both)
    return Findings([
        Figure("Work for a soldier at 0.4 a square metre", sparse, "{:.1f} ns"),
        Figure("At 7 a square metre", dense, "{:.1f} ns"),
        Figure("The second over the first", dense / sparse, TIMES, ("at most", 2)),
    ])


def largest(runner: Runner) -> Findings:
    def probe(enemies: int, bodies: int, towers: int) -> float:
        flags = {"enemies": enemies, "bodies": bodies, "towers": towers, "threads": 2}
        return float(runner.run(runner.ours("siege", 60, **flags))["tick_ms"]["p50"])

    sizes = "enemies=25000,100000,250000"
    points = runner.sweep(runner.ours("siege", 60, sweep=sizes, threads=2), "enemies", repeat=False)
    known_ms: float = points[-1]["tick_ms"]["p50"]

    def search_with(load: Callable[[int], tuple[int, int]]) -> dict[int, float]:
        return search(lambda n: known_ms if n == SIEGE else probe(n, *load(n)), HORDES, SIEGE, 5)

    searches = {
        "2,000 bodies and 1,000 towers": search_with(lambda n: (2000, 1000)),
        "bodies and towers in proportion": search_with(lambda n: (n // 125, n // 250)),
    }
    figures = [
        Figure(f"Most enemies in {BUDGET_MS} ms, with {load}", largest_within_budget(probes), COUNT)
        for load, probes in searches.items()
    ]
    rows = [
        [load, COUNT.format(size), MS.format(ms)]
        for load, probes in searches.items()
        for size, ms in sorted(probes.items())
    ]
    return Findings(figures, [table(["Tried with", "Enemies", "Median tick"], rows)])


def horde(runner: Runner) -> Findings:
    stock, ours, one, two = runner.interleave(
        runner.stock("horde", 45, 10_000),
        runner.ours("horde", 45, enemies=10_000, threads=1),
        runner.ours("horde", 45, enemies=100_000, threads=1),
        runner.ours("horde", 45, enemies=100_000, threads=2),
    )
    return Findings([
        Figure("Median tick of stock, 10,000 enemies", stock[MEDIAN], MS),
        Figure("Median tick, 10,000 enemies, one thread", ours[MEDIAN], MS),
        Figure("Speed over stock", stock[MEDIAN] / ours[MEDIAN], TIMES, ("at least", 25)),
        Figure("Median tick, 100,000 enemies, one thread", one[MEDIAN], MS),
        Figure("Median tick, 100,000 enemies, two threads", two[MEDIAN], MS),
        Figure("Two threads over one", one[MEDIAN] / two[MEDIAN], TIMES, ("at least", 1.5)),
    ])


def stacks(runner: Runner) -> Findings:
    stock, ours = runner.interleave(
        runner.stock("stacks", 150), runner.ours("stacks", 150, threads=2)
    )
    return Findings([
        Figure("Median tick of one stock world", stock[MEDIAN], MS),
        Figure("Median tick, two threads", ours[MEDIAN], MS),
        Figure("Speed over stock", stock[MEDIAN] / ours[MEDIAN], TIMES, ("at least", 1.6)),
    ])


def rally(runner: Runner) -> Findings:
    def scene(cars: int, threads: int) -> Command:
        return runner.ours("rally", 300, cars=cars, threads=threads)

    walkers, world, one, two = runner.interleave(
        runner.stock("horde", 90, 5000), runner.stock("cars", 150, CARS),
        scene(CARS, 1), scene(CARS, 2),
    )

    def probe(cars: int) -> float:
        return two[MEDIAN] if cars == CARS else float(runner.run(scene(cars, 2))["tick_ms"]["p50"])

    probes = search(probe, FLEETS, CARS, 5)
    rows = [[COUNT.format(cars), MS.format(ms)] for cars, ms in sorted(probes.items())]
    return Findings([
        Figure("Median tick of stock, 5,000 enemies", walkers[MEDIAN], MS),
        Figure("Median tick of one stock Bullet world, 4,000 cars", world[MEDIAN], MS),
        Figure("Median tick, 4,000 cars, one thread", one[MEDIAN], MS),
        Figure("Median tick, 4,000 cars, two threads", two[MEDIAN], MS,
               ("at most", walkers[MEDIAN])),
        Figure("Two threads over one", one[MEDIAN] / two[MEDIAN], TIMES, ("at least", 1.7)),
        Figure("Flags captured", two["captures"], COUNT, ("over", 0)),
        Figure("Contacts between cars", two["car_contacts"], COUNT, ("over", 0)),
        Figure(f"Most cars in {BUDGET_MS} ms", largest_within_budget(probes), COUNT),
    ], [table(["Cars tried", "Median tick"], rows)])


def threads(runner: Runner) -> Findings:
    command = runner.ours("siege", 90, enemies=SIEGE, sweep="threads=1,2")
    one, two = (point["tick_ms"]["p50"] for point in runner.sweep(command, "threads"))
    return Findings([
        Figure("Median tick, one thread", one, MS),
        Figure("Median tick, two threads", two, MS),
        Figure("Two threads over one", one / two, TIMES, ("at least", 1.7)),
    ])


def stages(runner: Runner) -> Findings:
    apart = {"schedule": "data", "sweep": "threads=1,2"}
    ticks = runner.sweep(runner.ours("siege", 60, enemies=SIEGE, **apart))
    tiles = runner.sweep(runner.ours("siege", 60, enemies=25_000, dirty_tiles=64, **apart))
    figures, rows = [], []
    for stage, points, load in (
        ("ai", ticks, ""),
        ("physics", ticks, ""),
        ("navmesh", tiles, " with 64 dirty tiles"),
    ):
        one, two = (point["stages"][stage]["mean"] for point in points)
        name = f"`{stage}`{load}"
        figures.append(Figure(f"{name}, two threads over one", one / two, TIMES, ("at least", 1.5)))
        rows.append([name, MS.format(one), MS.format(two)])
    return Findings(figures, [table(["Mean time", "One thread", "Two threads"], rows)])


def speed_up_of(point: Report) -> str:
    return ("~" if point["within_noise"] else "") + TIMES.format(point["speed_up"])


def schedules(runner: Runner) -> Findings:
    def overlap(schedule: str) -> float:
        trace = f"build/figures/{schedule}.json"
        runner.run(runner.ours("siege", 30, threads=2, schedule=schedule, trace=trace))
        return overlap_share(json.loads((ROOT / trace).read_bytes())["traceEvents"])

    points = runner.sweep(
        runner.ours("siege", 60, enemies=100_000, threads=2, sweep="schedules"), "schedules"
    )
    command = runner.ours("siege", 30, "--sweep", "threads=1,2,8", map="meadow", sweep="schedules")
    hashes = [point["state_hash"] for point in runner.sweep(command, repeat=False)]
    shared, alone = overlap("fork-join"), overlap("serial")

    rows = [
        ["Ticks per minute", *(COUNT.format(point["ticks_per_minute"]) for point in points)],
        ["Speed-up over `serial`", *map(speed_up_of, points)],
        ["Worst tick, ms", *(f"{point['tick_ms']['max']:.2f}" for point in points)],
        ["State hash begins", *(point["state_hash"][:8] for point in points)],
    ]
    for stage in points[0]["stages"]:
        means = (point["stages"][stage]["mean"] for point in points)
        rows.append([f"`{stage}`, ms", *map("{:.2f}".format, means)])
    figures = [
        Figure(f"State hashes among {len(hashes)} runs", len(set(hashes)), COUNT, ("at most", 1)),
        Figure("Time with stages overlapping, `fork-join`", shared, SHARE, ("over", 0)),
        Figure("Time with stages overlapping, `serial`", alone, SHARE, ("at most", 0)),
    ]
    return Findings(figures, [table(["", *(f"`{point['schedule']}`" for point in points)], rows)])


def replication(runner: Runner) -> Findings:
    def watched_by(viewers: int) -> Command:
        return runner.ours("horde", 300, enemies=10_000, viewers=viewers, threads=1)

    one, hundred = runner.interleave(watched_by(1), watched_by(100))
    far = runner.run(runner.ours("siege", 300, enemies=SIEGE, viewers=1, view=10_000, threads=2))
    each, error = one["viewer.bytes_per_enemy"], 100 * one["viewer.worst_error_m"]
    rate, cost = far["viewer"]["mbit_per_s"], hundred["encode_ms"] / one["encode_ms"]
    desyncs = one["viewer.desyncs"] + far["viewer"]["desyncs"]
    return Findings([
        Figure("Bytes per enemy per snapshot, 10,000 enemies", each, "{:.2f}", ("at most", 1.5)),
        Figure("Worst error in a position", error, "{:.1f} cm", ("at most", 3)),
        Figure("Bit rate, 10,000 enemies", one["viewer.mbit_per_s"], "{:.2f} Mbit/s"),
        Figure("Bit rate, the whole field of 250,000", rate, "{:.2f} Mbit/s", ("under", 2)),
        Figure("Records that failed to decode", desyncs, COUNT, ("at most", 0)),
        Figure("Encoding a snapshot for one viewer", one["encode_ms"], MS),
        Figure("Encoding a snapshot for 100 viewers", hundred["encode_ms"], MS),
        Figure("100 viewers over one", cost, TIMES, ("at most", 2)),
    ])


def metrics(runner: Runner) -> Findings:
    def cost(scene: str, ticks: int, **flags: object) -> Command:
        return runner.ours(scene, ticks, "--metrics-cost", **flags, threads=2)

    scenes = {
        "150 enemies, nothing built": cost("horde", 3000, enemies=150, map="meadow", viewers=5),
        "150 enemies, a build each tick": cost("siege", 900, enemies=150, map="meadow"),
        "250,000 enemies": cost("siege", 60, enemies=SIEGE),
    }
    figures, rows = [], []
    for scene, runs in zip(scenes, runner.interleave(*scenes.values())):
        tick, timing, record = (runs[f"{part}_us"] for part in ("tick", "stopwatch", "record"))
        figures.append(Figure(f"Recording, {scene}", record / tick, "{:.2%}", ("under", 0.01)))
        times = (f"{us:,.2f} µs" for us in (tick, record, timing))
        scrape = MS.format(runs["scrape_us"] / 1000)
        rows.append([scene, *times, f"{(record + timing) / tick:.2%}", scrape])
    head = ["Scene", "Median tick", "Recording", "Stopwatch", "Both", "A scrape"]
    return Findings(figures, [table(head, rows)])


SECTIONS = {
    section.__name__: section
    for section in (
        density, siege, largest, horde, stacks, rally, threads, stages, schedules, replication,
        metrics,
    )
}
