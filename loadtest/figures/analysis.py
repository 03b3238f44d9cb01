"""The figures that take more than a division: overlap in a trace, and the largest scene."""

from collections.abc import Callable, Iterable
from typing import Any

BUDGET_MS = 33
# The sizes that a search may try.
HORDES = range(10_000, 2_000_001, 10_000)
FLEETS = range(500, 50_001, 500)


def overlap_share(events: Iterable[dict[str, Any]]) -> float:
    """Of the time in which a trace has any task, the share with tasks of two stages at once."""
    edges = []
    for event in events:
        # Start and length are each rounded to a nanosecond, so tasks that only touch could overlap.
        start_ns, end_ns = round(event["ts"] * 1000), round((event["ts"] + event["dur"]) * 1000) - 2
        if start_ns < end_ns:
            edges += [(start_ns, True, event["name"]), (end_ns, False, event["name"])]
    running: list[str] = []
    busy_ns = shared_ns = last_ns = 0
    for now_ns, starts, stage in sorted(edges):
        busy_ns += now_ns - last_ns if running else 0
        shared_ns += now_ns - last_ns if len(set(running)) > 1 else 0
        last_ns = now_ns
        if starts:
            running.append(stage)
        else:
            running.remove(stage)
    return shared_ns / busy_ns


def search(
    tick_ms: Callable[[int], float], sizes: range, start: int, most_probes: int
) -> dict[int, float]:
    """Looks for the largest size within the budget. Returns the tick of each size it tried.

    A probe takes many seconds, and time is nearly linear in size, so this follows secants.
    """
    probes = {start: tick_ms(start)}
    aim_ms = 0.97 * BUDGET_MS  # a near miss from above would show nothing
    while len(probes) < most_probes:
        if any(0.94 * BUDGET_MS <= ms <= BUDGET_MS for ms in probes.values()):
            break
        under = [(0, 0.0), *sorted(probe for probe in probes.items() if probe[1] <= BUDGET_MS)]
        over = sorted(probe for probe in probes.items() if probe[0] > under[-1][0])
        (small, small_ms), (large, large_ms) = (under[-1], over[0]) if over else under[-2:]
        slope = (large_ms - small_ms) / (large - small)
        guess = small + (aim_ms - small_ms) / slope if slope > 0 else 2 * large
        size = max((each for each in sizes if each <= guess), default=sizes[0])
        if size in probes:
            break
        probes[size] = tick_ms(size)
    return probes


def largest_within_budget(probes: dict[int, float]) -> int:
    return max((size for size, ms in probes.items() if ms <= BUDGET_MS), default=0)
