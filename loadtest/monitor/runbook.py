"""The runbook's table in docs/monitoring.md, and whether an observation bears out a row."""

import re
from dataclasses import dataclass

from prometheus import OVERVIEW, limit_of
from processes import ROOT


@dataclass(frozen=True)
class Entry:
    trouble: str
    alert: str
    panel: str


@dataclass(frozen=True)
class Observation:
    fired: set[str]
    panels: dict[str, float | None]


def read_runbook() -> dict[str, Entry]:
    manual = (ROOT / "docs/monitoring.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| ([^|]+) \| `(Redoubt\w+)` \| \*\*(.+?)\*\* \|", manual, re.MULTILINE)
    return {row[0]: Entry(*row) for row in rows}


RUNBOOK = read_runbook()
ALERTS = {entry.alert for entry in RUNBOOK.values()}
PANELS = [entry.panel for entry in RUNBOOK.values()]


def shows_trouble(panel: str, value: float | None) -> bool:
    """Whether the panel is red, or if it has no limit, above zero."""
    limit = limit_of(OVERVIEW[panel])
    return value is not None and (value > 0 if limit is None else value >= limit)


def faults_in(seen: Observation, entry: Entry) -> list[str]:
    """The entry's alert and panel must show the trouble, and those of the others must not."""
    faults = []
    for each in RUNBOOK.values():
        expected = each == entry
        if (each.alert in seen.fired) != expected:
            faults.append(f"{each.alert} {'did not fire' if expected else 'fired too'}")
        if shows_trouble(each.panel, seen.panels[each.panel]) != expected:
            faults.append(f"\"{each.panel}\" {'did not show it' if expected else 'showed it too'}")
    return faults
