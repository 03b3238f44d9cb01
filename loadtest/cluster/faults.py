"""The faults of the drill: a seeded schedule of them, and how each is caused and ended."""

import random
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from cluster import Cluster, Server
from history import History
from tcp_proxy import TcpProxy

# The lease and one second. By then every player whom a server's fault affects has stalled.
HOLD_S = 3.5
MAX_HOLD_S = 15  # after which a fault is ended although some players still wait
# What each kind may make a player wait, in seconds.
TARGETS = {"kill": 5, "freeze": 5, "cut": 5, "reset": 5, "database": None, "replace": 2}


@dataclass(frozen=True)
class Fault:
    kind: str
    victim: int = 0  # a server's index
    lasts_s: float | None = None  # or until play has resumed without the victim
    delay_s: float = 0  # before it, so that faults fall anywhere in a lease and a commit


def schedule(count: int, seed: int, servers: int) -> list[Fault]:
    """That many faults of single servers, then the database's death and a rolling replacement.

    The first four are one of each kind. After them, a quarter of the faults that can be undone end
    early, when the lease may or may not have lapsed.
    """
    chance = random.Random(seed)
    faults: list[Fault] = []
    victim = emptied = chance.randrange(servers)
    for kind in ["kill", "freeze", "cut", "reset"][:count] + chance.choices(
            ["kill", "freeze", "cut", "reset"], [3, 3, 2, 1], k=max(0, count - 4)):
        # A server that has just lost its matches would make a poor victim.
        victim = chance.choice([each for each in range(servers) if each not in (victim, emptied)])
        is_brief = len(faults) >= 4 and kind != "kill" and chance.random() < 0.25
        emptied = emptied if is_brief else victim
        lasts_s = round(chance.uniform(0.5, HOLD_S), 2) if is_brief else None
        faults.append(Fault(kind, victim, lasts_s, round(chance.uniform(0, 0.5), 2)))
    faults.append(Fault("database", lasts_s=HOLD_S))
    return faults + [Fault("replace", (victim + 1 + turn) % servers) for turn in range(servers)]


class Injector:
    """Make it before the servers start, since it puts a proxy between each and the database."""

    def __init__(self, cluster: Cluster, history: History) -> None:
        self.cluster = cluster
        self.history = history
        self.proxies: dict[str, TcpProxy] = {}
        self._recoveries: dict[str, dict[str, int]] = {}  # by process and outcome
        for server in cluster.servers:
            proxy = cluster.cleanup.enter_context(closing(TcpProxy(cluster.postgres.port)))
            self.proxies[server.name], server.database_port = proxy, proxy.port

    def inject(self, fault: Fault) -> None:
        """Returns once the cluster is whole again, and nobody waits."""
        victim = self.cluster.servers[fault.victim]
        if fault.kind == "replace":
            self._replace(victim)
        else:
            with self._broken(fault.kind, victim):
                deadline = time.monotonic() + MAX_HOLD_S
                time.sleep(fault.lasts_s or HOLD_S)
                while not fault.lasts_s and self._waiting() and time.monotonic() < deadline:
                    time.sleep(0.05)
        self.settle()

    def settle(self) -> None:
        self.cluster.wait_for(self._unrest, period_s=0.1)
        for server in self.cluster.servers:
            self._recoveries[f"{server.name}.{server.starts}"] = {
                series.split('"')[1]: int(count) for series, count in server.metrics().items()
                if series.startswith("redoubt_recoveries_total{")}

    def recoveries(self) -> dict[str, int]:
        """By outcome, of all processes up to the last settle()."""
        total: Counter[str] = Counter()
        for counts in self._recoveries.values():
            total.update(counts)
        return dict(total)

    @contextmanager
    def _broken(self, kind: str, victim: Server) -> Iterator[None]:
        if kind == "kill":
            self.cluster.kill(victim.name)
            yield
            self.cluster.start_server(victim)
        elif kind == "freeze":
            self.cluster.processes[victim.name].send_signal(signal.SIGSTOP)
            yield
            self.cluster.processes[victim.name].send_signal(signal.SIGCONT)
        elif kind == "database":
            with self.cluster.postgres.killed():
                yield
        else:
            proxy = self.proxies[victim.name]
            (proxy.stall if kind == "cut" else proxy.reset)()
            yield
            proxy.restore()

    def _replace(self, server: Server) -> None:
        process = self.cluster.processes.pop(server.name)
        process.terminate()
        self.cluster.wait_for(
            lambda: "" if process.poll() == 0 else f"{server.name} has not exited with status 0",
            period_s=0.05)
        self.cluster.start_server(server)

    def _waiting(self) -> int:
        """The players who have waited for half a second. A shorter wait is common on a busy
        machine, and is measured but not waited for."""
        self.history.read()
        return sum(since < time.monotonic() - 0.5 for since in self.history.stalled.values())

    def _unrest(self) -> str:
        if complaint := self.cluster.disarray():
            return complaint
        waiting = self._waiting()
        return f"{waiting} players wait for play to resume" if waiting else ""
