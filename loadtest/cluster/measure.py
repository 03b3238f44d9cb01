"""Measures the figures of docs/cluster.md, with browsers in matches of both games.

The exit status is 1 if a run fails or a figure misses its target.
"""

import argparse
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import import_path  # noqa: F401
from cluster import Cluster, prepared_cluster
from load import NAME, PLAYERS, Load
from process_tree import cpu_s_of
from processes import PROGRAMS, Failure, interrupt_on_signals
from runs import hardware
from tables import Figure, Findings, table

MS, CORES = "{:.1f} ms", "{:.2f} cores"
COMMITS = "redoubt_journal_sync_seconds"
DATABASE_COUNTERS = """
  SELECT xact_commit + xact_rollback AS transactions,
         tup_inserted + tup_updated + tup_deleted AS rows,
         pg_current_wal_lsn() - '0/0' AS wal_bytes,
         pg_database_size(datname) AS stored_bytes,
         (SELECT coalesce(sum(bytes), 0) FROM redoubt.replays) AS replay_bytes
  FROM pg_stat_database WHERE datname = current_database()"""
CONNECTIONS = """
  SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'server-%'
  GROUP BY application_name"""


@dataclass(frozen=True)
class Plan:
    programs: Path
    matches: int
    warm_up_s: int
    measured_s: int
    rounds: int


@dataclass
class Reading:
    rates: dict[str, float]  # what each counter gained in a second
    relayed_clients: float
    connections: int  # to the database, of the server that has the most
    load: dict[str, Any]  # the load tester's report

    @property
    def servers_cores(self) -> float:
        return sum(rate for name, rate in self.rates.items() if name.startswith("server-"))

    def commit_ms(self) -> float:
        return 1000 * self.rates[f"{COMMITS}_sum"] / self.rates[f"{COMMITS}_count"]

    def commit_p99_ms(self) -> float:
        """The end of its histogram's bucket."""
        return 1000 * min(
            float(name.split('"')[1]) for name, rate in self.rates.items()
            if name.startswith(f"{COMMITS}_bucket")
            and rate >= 0.99 * self.rates[f"{COMMITS}_count"])


def counters_of(cluster: Cluster) -> dict[str, float]:
    """Each process's CPU seconds by its name, the database's counters, and the commit times."""
    assert cluster.postgres.process is not None
    counters: dict[str, float] = cluster.postgres.rows(DATABASE_COUNTERS)[0]
    counters["postgres"] = cpu_s_of(cluster.postgres.process.pid)
    counters |= {name: cpu_s_of(process.pid) for name, process in cluster.processes.items()}
    counters["seconds"] = time.monotonic()
    for server in cluster.servers:
        for series, value in server.metrics().items():
            if series.startswith(COMMITS):
                counters[series] = counters.get(series, 0) + value
    return counters


def read_under_load(plan: Plan, cluster: Cluster, address: str, matches: int) -> Reading:
    print(f"  {matches} matches at {address}", file=sys.stderr)
    load = Load(cluster)
    cluster.start_all()
    load.start(address, matches, f"--warm-up={plan.warm_up_s}s", "--duration=1h")
    time.sleep(plan.warm_up_s)
    before = counters_of(cluster)
    time.sleep(plan.measured_s)
    after = counters_of(cluster)
    relayed = sum(server.metrics()["redoubt_relayed_clients"] for server in cluster.servers)
    connections = max(row["count"] for row in cluster.postgres.rows(CONNECTIONS))
    report = load.finish()
    if report["problems"] or report["desyncs"]:
        raise Failure(f"{NAME} had {report['desyncs']} desyncs, and {report['problems']}")
    seconds = after["seconds"] - before["seconds"]
    rates = {name: (after[name] - before[name]) / seconds for name in after}
    return Reading(rates, relayed, connections, report)


def through_balancer(plan: Plan, matches: int) -> Reading:
    with prepared_cluster(plan.programs) as cluster:
        return read_under_load(plan, cluster, cluster.address, matches)


def latency(plan: Plan) -> Findings:
    reading = through_balancer(plan, plan.matches)
    commands = reading.load["command_latency_ms"]
    return Findings([
        Figure(f"Command p99, with {plan.matches} matches", commands["p99"], MS, ("under", 100)),
        Figure("Command p50", commands["p50"], MS),
        Figure("The load tester's own lag, p99", reading.load["generator_lag_ms"]["p99"], MS),
        Figure(f"Clients relayed, of {plan.matches * PLAYERS}", reading.relayed_clients, "{:.0f}"),
        Figure("CPU of the three servers", reading.servers_cores, CORES),
        *(Figure(f"Of {title}", reading.rates[name], CORES) for name, title in (
            ("postgres", "PostgreSQL"), ("caddy", "Caddy"), (NAME, "the load tester"))),
    ])


def relay(plan: Plan) -> Findings:
    """The second of two servers has room for one match, so the first owns nearly all."""
    def entering_by(index: int) -> Reading:
        with prepared_cluster(plan.programs, size=2) as cluster:
            cluster.servers[1].flags.append("--max-matches=1")
            return read_under_load(plan, cluster, cluster.servers[index].play, plan.matches)

    pairs = [(entering_by(0), entering_by(1)) for _ in range(plan.rounds)]

    def cost(name: str, *servers: str) -> Figure:
        return Figure(name, statistics.median(
            1000 * sum(far.rates[server] - near.rates[server] for server in servers)
            / (far.relayed_clients - near.relayed_clients) for near, far in pairs), "{:.2f} ms")

    rows = [[way, f"{reading.relayed_clients:.0f}", f"{reading.rates['server-1']:.3f}",
             f"{reading.rates['server-2']:.3f}",
             *(MS.format(reading.load["command_latency_ms"][each]) for each in ("p50", "p99"))]
            for pair in pairs for way, reading in zip(("The owner", "Another server"), pair)]
    head = ["Connected to", "Relayed", "Owner's cores", "Other's cores", "Command p50", "p99"]
    return Findings([
        cost("CPU a second for each relayed client", "server-1", "server-2"),
        cost("Of that, on the server that relays", "server-2"),
        cost("And on the owner", "server-1"),
    ], [table(head, rows)])


def database(plan: Plan) -> Findings:
    counts = [plan.matches // 3, plan.matches * 2 // 3, plan.matches]
    readings = [through_balancer(plan, count) for count in counts]
    rows, figures = [], []
    for name, title, scale in (
            ("postgres", "CPU, ms", 1000), ("transactions", "Transactions", 1),
            ("rows", "Rows written", 1), ("wal_bytes", "WAL, kB", 0.001),
            ("stored_bytes", "Growth on disk, kB", 0.001),
            ("replay_bytes", "Replays, kB", 0.001)):
        values = [scale * reading.rates[name] for reading in readings]
        slope, fixed = statistics.linear_regression(counts, values)
        rows.append([title, *(f"{value:,.1f}" for value in (*values, fixed)), f"{slope:.2f}"])
        figures.append(Figure(f"{title}, a second for each further match", slope, "{:.2f}"))
    columns = [f"{count} matches" for count in counts]
    commits = [
        ["Commit time, mean", *(MS.format(reading.commit_ms()) for reading in readings)],
        ["Commit time, p99 at most", *(MS.format(each.commit_p99_ms()) for each in readings)],
        ["Most connections of a server", *(str(reading.connections) for reading in readings)],
    ]
    return Findings(figures, [table(["In a second", *columns, "Fixed", "Each match"], rows),
                              table(["With", *columns], commits)])


SECTIONS = {section.__name__: section for section in (latency, relay, database)}


def parse_options() -> tuple[list[str], Plan]:
    parser = argparse.ArgumentParser(prog="./dev cluster --measure", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (all)")
    parser.add_argument("--matches", type=int, default=60, metavar="M", help="at the most (60)")
    parser.add_argument("--short", action="store_true", help="one round, of 5 s a run")
    parser.add_argument("--bin", type=Path, default=PROGRAMS, metavar="DIR",
                        help="where the programs are (build/bin)")
    options = parser.parse_args()
    if unknown := set(options.sections) - SECTIONS.keys():
        parser.error(f"{min(unknown)!r} is not a section; choose from {', '.join(SECTIONS)}")
    if not 3 <= options.matches <= 1000:
        parser.error("--matches must be from 3 to 1000")
    times = (2, 3, 1) if options.short else (15, 60, 3)
    return options.sections or list(SECTIONS), Plan(options.bin.resolve(), options.matches, *times)


def main() -> int:
    sections, plan = parse_options()
    interrupt_on_signals()
    print(hardware(), flush=True)
    missed = False
    try:
        for name in sections:
            findings = SECTIONS[name](plan)
            missed |= any(figure.missed for figure in findings.figures)
            print(f"\n## {name}\n\n{findings.markdown()}\n", flush=True)
    except KeyboardInterrupt:
        return 130
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
