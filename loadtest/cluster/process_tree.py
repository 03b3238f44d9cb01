"""What /proc says of a process and its children."""

import os
from pathlib import Path


def status_of(pid: int) -> list[str]:
    """The fields of /proc/PID/stat from the state on, or none if the process has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].decode().split()
    except OSError:
        return []


def is_running(pid: int) -> bool:
    return status_of(pid)[:1] not in ([], ["Z"], ["X"])


def children_of(pid: int) -> list[int]:
    everyone = (int(name) for name in os.listdir("/proc") if name.isdigit())
    return [each for each in everyone if status_of(each)[1:2] == [str(pid)]]


def cpu_s_of(pid: int) -> float:
    """With that of its children, both the living and those that it has waited for."""
    ticks = sum(int(part) for each in (pid, *children_of(pid)) for part in status_of(each)[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")
