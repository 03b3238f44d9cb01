"""Follows the file of `redoubt-loadtest --history` as it grows."""

import json
from pathlib import Path
from typing import Any

from processes import Failure

Event = dict[str, Any]
Visit = tuple[str, int]  # a match, and one of its clients


class History:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.events: list[Event] = []
        self.stalled: dict[Visit, float] = {}  # those who wait for play to resume, and since when
        self.waits: list[tuple[float, float, Visit]] = []  # from, until and whose
        self.ended: set[str] = set()  # matches
        self.last_ending = 0.0
        self._offset = 0

    def read(self) -> None:
        with open(self.path, "rb") as file:
            file.seek(self._offset)
            *lines, _unfinished = file.read().split(b"\n")
        for line in lines:
            self._offset += len(line) + 1
            self.add(json.loads(line))

    def add(self, event: Event) -> None:
        if event["event"] == "header":
            if event["version"] != 1:
                raise Failure(f"{self.path}: version {event['version']} is not known")
            return
        self.events.append(event)
        visit = (event["match"], event["client"])
        if event["event"] == "stall":
            self.stalled[visit] = event["since"]
        elif event["event"] in ("resume", "leave", "give_up") and visit in self.stalled:
            self.waits.append((self.stalled.pop(visit), event["at"], visit))
        if event["event"] == "leave" and event["phase"] in ("Won", "Lost"):
            self.ended.add(event["match"])
            self.last_ending = event["at"]

    def waits_between(self, start: float, end: float) -> dict[Visit, float]:
        """Each player's longest wait, in full, of those that ended in that time."""
        longest: dict[Visit, float] = {}
        for since, until, visit in self.waits:
            if start <= until < end:
                longest[visit] = max(longest.get(visit, 0), until - since)
        return longest
