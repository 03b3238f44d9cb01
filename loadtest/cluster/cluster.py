"""PostgreSQL, some servers and Caddy in front of them, all on loopback."""

import json
import secrets
import shutil
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from live import samples_in
from postgres import Postgres
from processes import Failure, Processes, fetch, reserved_port


@dataclass
class Server:
    """A place behind the balancer, which one process after another may fill."""

    name: str
    play: str  # HOST:PORT, as is the next
    ops: str
    database_port: int
    flags: list[str] = field(default_factory=list)
    starts: int = 0

    def metrics(self) -> dict[str, float]:
        return samples_in(fetch(f"http://{self.ops}/metrics"))


@dataclass
class Cluster(Processes):
    programs: Path
    postgres: Postgres
    address: str  # the balancer's HOST:PORT
    servers: list[Server]
    admin_token: str

    @property
    def data(self) -> Path:
        """The data folder, which all servers share."""
        return self.folder / "data"

    def start_server(self, server: Server) -> None:
        server.starts += 1
        url = self.postgres.url(server.database_port)
        # As variables, secrets stay out of ps, and a server's flags can override the rest.
        variables = {
            "REDOUBT_DATABASE_URL": f"{url}?application_name={server.name}.{server.starts}",
            "REDOUBT_ADMIN_TOKEN": self.admin_token,
            "REDOUBT_DATA_DIR": str(self.data),
            "REDOUBT_TRUSTED_PROXIES": "127.0.0.1",
        }
        self.start(
            server.name, self.programs / "redoubt", "serve", f"--listen={server.play}",
            f"--ops-listen={server.ops}", *server.flags, variables=variables,
            stop_with=signal.SIGKILL,  # the database is about to go, so nothing is worth a drain
        )

    def disarray(self) -> str:
        """Why the servers are not yet one cluster in which every match has an owner, or nothing."""
        for server in self.servers:
            fetch(f"http://{server.ops}/readyz")  # any status but 200 is an OSError
        for server in self.servers:
            metrics = server.metrics()
            if metrics["redoubt_cluster_servers"] != len(self.servers):
                return f"{server.name} sees {metrics['redoubt_cluster_servers']:.0f} servers"
            if metrics["redoubt_cluster_unowned_matches"] > 0:
                return f"{server.name} sees matches with no owner"
        return ""

    def start_all(self) -> None:
        for server in self.servers:
            self.start_server(server)
        self.wait_for(self.disarray, period_s=0.1)
        variables = {
            "BALANCER_PORT": port_in(self.address),
            "BALANCER_UPSTREAMS": " ".join(server.play for server in self.servers),
            "BALANCER_HEALTH_PORT": port_in(self.servers[0].ops),
            # Caddy writes in each of these.
            **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(self.folder)),
        }
        self.start("caddy", "caddy", "run", "--config", Path(__file__).with_name("Caddyfile"),
                   variables=variables, stop_with=signal.SIGKILL)
        self.wait_until_ready(f"http://{self.address}/")

    def admin(self, query: str) -> Any:
        url = f"http://{self.servers[0].ops}/admin/api/{query}"
        return json.loads(fetch(url, self.admin_token))


def port_in(address: str) -> str:
    return address.rpartition(":")[2]


def reserve_on_all(hosts: Sequence[str], cleanup: ExitStack) -> list[str]:
    """The same port on each host."""
    first = cleanup.enter_context(reserved_port(0, hosts[0]))
    number = int(port_in(first))
    return [first, *(cleanup.enter_context(reserved_port(number, host)) for host in hosts[1:])]


@contextmanager
def prepared_cluster(
    programs: Path, flags: Sequence[str] = (), port: int = 0, size: int = 3,
) -> Iterator[Cluster]:
    """Only the database runs until start_all(). Leaving stops all, and removes their files."""
    for program in (str(programs / "redoubt"), "caddy", "pg_config", "setpriv"):
        if not shutil.which(program):
            raise Failure(f"{program} is missing; ./dev cluster builds or installs it")
    with ExitStack() as cleanup:
        address = cleanup.enter_context(reserved_port(port))
        folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="redoubt-cluster-")))
        # Caddy checks the health of all its upstreams on one port, so each has a host of its own.
        hosts = [f"127.0.0.{11 + index}" for index in range(size)]
        plays, opses = reserve_on_all(hosts, cleanup), reserve_on_all(hosts, cleanup)
        postgres = cleanup.enter_context(Postgres())
        servers = [Server(f"server-{index + 1}", play, ops, postgres.port, list(flags))
                   for index, (play, ops) in enumerate(zip(plays, opses))]
        cluster = Cluster(folder, cleanup, programs, postgres, address, servers,
                          secrets.token_hex(16))
        cluster.data.mkdir(mode=0o700)
        yield cluster
