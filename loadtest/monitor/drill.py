"""Gives a loaded server a heavy match, a slow disk, a slow link and a crash, on loopback.

Each must show on the panel and fire the alert that the runbook in docs/monitoring.md names, and
not on those of the others. The alert rules are those of deploy/alerts.yml, with every range and
`for` divided by 10.
"""

import argparse
import sys
import time

from processes import Failure, interrupt_on_signals
from prometheus import OVERVIEW, Prometheus
from runbook import ALERTS, PANELS, RUNBOOK, Entry, Observation, faults_in, shows_trouble
from stack import prometheus_alone
from troubles import TROUBLES, USUAL_LOAD, Site

SPEED_UP = 10
RANGE_S = 60  # of the runbook's alerts
PATIENCE_S = 25  # for a trouble to take hold


def unrest(prometheus: Prometheus) -> str:
    panels = prometheus.overview(PANELS).items()
    signs = [f'"{title}" is blank' for title, value in panels if value is None]
    signs += [f'"{title}" shows {value}' for title, value in panels if shows_trouble(title, value)]
    signs += [f"{name} is active" for name in ALERTS & prometheus.alerts("pending", "firing")]
    return ", ".join(signs)


def observe(site: Site, entry: Entry) -> Observation:
    """Watches for long enough that any of the runbook's alerts could fire, right or wrong."""
    prometheus = site.prometheus
    longest_for_s = max(rule["duration"] for rule in prometheus.rules() if rule["name"] in ALERTS)
    earliest_end = time.monotonic() + prometheus.rate_interval_s + longest_for_s
    left_over = prometheus.alerts("firing") - ALERTS
    fired: set[str] = set()
    while True:
        site.stack.check_running()
        firing = prometheus.alerts("firing")
        left_over &= firing
        fired |= firing - left_over
        overtime_s = time.monotonic() - earliest_end
        if overtime_s > (0 if entry.alert in fired else PATIENCE_S):
            return Observation(fired, prometheus.overview(PANELS))
        time.sleep(0.5)


def cell(panel: str, value: float | None) -> str:
    if value is None:
        return "-"
    is_time = OVERVIEW[panel]["fieldConfig"]["defaults"]["unit"] == "s"
    text = f"{value * 1000:.1f} ms" if is_time else f"{value:.0f}"
    return f"[{text}]" if shows_trouble(panel, value) else text


def print_row(trouble: str, cells: list[str], result: str, alerts: str) -> None:
    figures = "  ".join(text.rjust(len(title)) for text, title in zip(cells, PANELS))
    print(f"{trouble:13}  {figures}  {result:6}  {alerts}".rstrip(), flush=True)


def report(trouble: str, seen: Observation, faults: list[str]) -> None:
    alerts = sorted(seen.fired, key=lambda name: (name not in ALERTS, name))
    cells = [cell(title, seen.panels[title]) for title in PANELS]
    print_row(trouble, cells, "FAILED" if faults else "ok", ", ".join(alerts))
    for fault in faults:
        print(f"  {fault}", flush=True)


def run(troubles: list[str], speed_up: int) -> bool:
    passed = True
    with prometheus_alone(speed_up=speed_up) as stack:
        prometheus = Prometheus(stack.prometheus, RANGE_S // speed_up)
        print(f"prometheus: http://{stack.prometheus}/")
        if speed_up != 1:
            print(f"The alerts' ranges and `for` times are divided by {speed_up}.")
        print_row("Trouble", PANELS, "Result", "Alerts")
        site = Site(stack, prometheus)
        site.start_server()
        site.start_load("load", *USUAL_LOAD)
        stack.wait_for(lambda: unrest(prometheus))
        report("None", Observation(prometheus.alerts("firing"), prometheus.overview(PANELS)), [])
        for name in troubles:
            stack.wait_for(lambda: unrest(prometheus))
            for trouble in TROUBLES[name](site):
                seen = observe(site, RUNBOOK[trouble])
                faults = faults_in(seen, RUNBOOK[trouble])
                report(trouble, seen, faults)
                passed = passed and not faults
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev drill", description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "troubles", nargs="*", metavar="TROUBLE", help=f"{', '.join(TROUBLES)}; by default all"
    )
    parser.add_argument("--real-time", action="store_true", help="keep the rules' own times")
    options = parser.parse_args()
    if unknown := set(options.troubles) - TROUBLES.keys():
        parser.error(f"no trouble is called {min(unknown)}; choose from {', '.join(TROUBLES)}")
    troubles = [name for name in TROUBLES if name in (options.troubles or TROUBLES)]
    interrupt_on_signals()
    try:
        return 0 if run(troubles, 1 if options.real_time else SPEED_UP) else 1
    except KeyboardInterrupt:
        return 130
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
