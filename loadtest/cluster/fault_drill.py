"""Kills, freezes and cuts off the servers of a cluster under load, and checks that nothing is lost.

After the seeded faults it kills PostgreSQL, and then replaces all three servers in turn. The exit
status is 1 if a check fails or, without --short, if a player waits longer than the target.
"""

import argparse
import json
import shutil
import statistics
import sys
import time
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import import_path  # noqa: F401
from checks import Row, amounts, violations_in
from cluster import Cluster, prepared_cluster
from evidence import gather, watch_writes
from faults import TARGETS, Fault, Injector, schedule
from history import History
from load import Load
from processes import PROGRAMS, ROOT, Failure, interrupt_on_signals
from runs import hardware
from tables import Figure, Findings, table

MATCH_SECONDS, SHORT_MATCH_SECONDS = (40, 70, 100, 130, 160), (10, 16)
WARM_UP_S = 6  # a browser takes a socket for sound after 5 s
VIOLATIONS_SHOWN = 5  # of each check


def cause(faults: list[Fault], injector: Injector) -> tuple[list[float], list[str]]:
    """Returns when each fault began, and why the drill had to stop, if it did."""
    starts: list[float] = []
    try:
        for number, fault in enumerate(faults, 1):
            time.sleep(fault.delay_s)
            starts.append(time.monotonic())
            began = time.strftime("%T")
            injector.inject(fault)
            waits = injector.history.waits_between(starts[-1], time.monotonic())
            victim = "" if fault.kind == "database" else f" server-{fault.victim + 1}"
            length = f" for {fault.lasts_s} s" if fault.lasts_s else ""
            print(f"{began} {number}/{len(faults)} {fault.kind}{victim}{length}: {len(waits)} "
                  f"players waited up to {max(waits.values(), default=0):.2f} s", file=sys.stderr)
        # So that a result and a replay that have been through the last faults are checked too.
        injector.cluster.wait_for(lambda: lack_of_ending(injector.history, starts[-1]))
    except Failure as error:
        return starts, [f"in or after fault {len(starts)}: {error}"]
    return starts, []


def lack_of_ending(history: History, since: float) -> str:
    history.read()
    return "" if history.last_ending > since else "no match has ended since the last fault"


def waits_for(faults: list[Fault], starts: list[float], history: History) -> list[Row]:
    rows = []
    for fault, (start, end) in zip(faults, pairwise([*starts, float("inf")])):
        waits = history.waits_between(start, end)
        rows.append(asdict(fault) | {
            "at": start, "players": len(waits), "matches": len({match for match, _ in waits}),
            "longest_wait_s": max(waits.values(), default=0)})
    return rows


def drill(cluster: Cluster, options: argparse.Namespace) -> Row:
    history = History(options.out / "history.jsonl")
    load = Load(cluster, SHORT_MATCH_SECONDS if options.short else MATCH_SECONDS)
    injector = Injector(cluster, history)
    cluster.start_all()
    watch_writes(cluster)
    load.start(cluster.address, options.matches, f"--seed={options.seed}", "--duration=168h",
               "--expect-outages", f"--history={history.path}")
    time.sleep(WARM_UP_S)
    injector.settle()
    faults = schedule(options.faults, options.seed, len(cluster.servers))
    starts, stoppage = cause(faults, injector)
    load_report = load.finish()
    evidence = gather(cluster, history, load_report, injector.recoveries())
    return {
        "version": 1, "hardware": hardware(), "seed": options.seed, "matches": options.matches,
        "faults": waits_for(faults, starts, history), "evidence": amounts(evidence),
        "violations": violations_in(evidence) | {"cluster_recovers": stoppage},
        "generator_lag_ms": load_report["generator_lag_ms"],
    }


def findings_in(report: Row, has_targets: bool) -> Findings:
    figures, rows = [], []
    for kind, target_s in TARGETS.items():
        faults = [fault for fault in report["faults"] if fault["kind"] == kind]
        if waits := [fault["longest_wait_s"] for fault in faults]:
            target = ("at most", target_s) if has_targets and target_s else None
            figures.append(Figure(f"Longest wait: {kind}", max(waits), "{:.2f} s", target))
            late = sum(wait > target_s for wait in waits) if target_s else ""
            rows.append([kind, str(len(faults)), str(max(each["matches"] for each in faults)),
                         f"{statistics.median(waits):.2f} s", str(late)])
    figures += [Figure(f"Violations of `{check}`", len(found), "{:,.0f}", ("at most", 0))
                for check, found in report["violations"].items()]
    head = ["Fault", "Times", "Most matches stalled", "Median longest wait", "Over the target"]
    evidence = [[what.capitalize(), f"{count:,}"] for what, count in report["evidence"].items()]
    return Findings(figures, [table(head, rows), table(["Evidence", "Count"], evidence)])


def keep_logs(cluster: Cluster, folder: Path) -> None:
    for log in cluster.folder.glob("*.log"):
        shutil.copyfile(log, folder / log.name)
    shutil.copyfile(cluster.postgres.folder / "log", folder / "postgres.log")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev cluster --drill", description=__doc__, allow_abbrev=False)
    parser.add_argument("--faults", type=int, metavar="N", help="of single servers (12)")
    parser.add_argument("--matches", type=int, metavar="M", help="at once, of four players (60)")
    parser.add_argument("--seed", type=int, default=1, metavar="S", help="of faults and bots (1)")
    parser.add_argument("--short", action="store_true",
                        help="4 faults and 6 brief matches, with no target for waits")
    parser.add_argument("--out", type=Path, default=ROOT / "build/cluster-drill", metavar="DIR",
                        help="for report.json, the history and the logs (build/cluster-drill)")
    parser.add_argument("--bin", type=Path, default=PROGRAMS, metavar="DIR",
                        help="where the programs are (build/bin)")
    options = parser.parse_args()
    for name, usual, short, least, most in (
            ("faults", 12, 4, 0, 2000), ("matches", 60, 6, 1, 1000), ("seed", 1, 1, 0, 2**53 - 1)):
        if getattr(options, name) is None:
            setattr(options, name, short if options.short else usual)
        if not least <= getattr(options, name) <= most:
            parser.error(f"--{name} must be from {least} to {most}")
    return options


def main() -> int:
    options = parse_options()
    interrupt_on_signals()
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        (options.out / "report.json").unlink(missing_ok=True)
        with prepared_cluster(options.bin.resolve()) as cluster:
            try:
                report = drill(cluster, options)
            finally:
                keep_logs(cluster, options.out)
        (options.out / "report.json").write_text(json.dumps(report, indent=1), encoding="utf-8")
    except KeyboardInterrupt:
        return 130
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    findings = findings_in(report, has_targets=not options.short)
    print(f"{report['hardware']}\n\n{findings.markdown()}\n")
    for check, found in report["violations"].items():
        for violation in found[:VIOLATIONS_SHOWN]:
            print(f"{check}: {violation}")
    print(f"The report, the history and the logs are in {options.out}.")
    return 1 if any(figure.missed for figure in findings.figures) else 0


if __name__ == "__main__":
    sys.exit(main())
