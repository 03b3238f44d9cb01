"""Runs PostgreSQL, three servers and Caddy on loopback, until Ctrl+C. It keeps no files.

Flags that are not listed here, and REDOUBT_* variables, go to each `redoubt serve`.
"""

import argparse
import shlex
import sys
import time
from pathlib import Path

import import_path  # noqa: F401
from cluster import Cluster, prepared_cluster
from processes import PROGRAMS, Failure, interrupt_on_signals, port


def describe(cluster: Cluster) -> str:
    token_file = cluster.folder / "admin.token"
    token_file.write_text(cluster.admin_token, encoding="utf-8")
    admin = [str(cluster.programs / "redoubt"), "admin", "--url",
             f"http://{cluster.servers[0].ops}", "--token-file", str(token_file), "matches"]
    return "\n".join([
        f"play: http://{cluster.address}/",
        *(f"{server.name}: play http://{server.play}/ ops http://{server.ops}/ "
          f"pid {cluster.processes[server.name].pid}" for server in cluster.servers),
        f"admin: {shlex.join(admin)}",
        f"logs: {cluster.folder}",
    ])


def watch(cluster: Cluster) -> None:
    """A server may be killed or drained, to see the others take over. Another takes its place."""
    while True:
        time.sleep(0.5)
        cluster.check_running("caddy")
        ended = [server for server in cluster.servers
                 if cluster.processes[server.name].poll() is not None]
        for server in ended:
            status = cluster.processes[server.name].returncode
            cluster.start_server(server)
            print(f"{server.name} ended with status {status}; its replacement has pid "
                  f"{cluster.processes[server.name].pid}", file=sys.stderr)
        if ended:
            time.sleep(2)  # one that cannot start is not tried in a tight loop


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./dev cluster", description=__doc__, allow_abbrev=False,
        epilog="See also ./dev cluster --drill --help, and ./dev cluster --measure --help.",
    )
    parser.add_argument("--port", type=port, default=0, help="of the one address (a free one)")
    parser.add_argument("--bin", type=Path, default=PROGRAMS, metavar="DIR",
                        help="where redoubt is (build/bin)")
    options, flags = parser.parse_known_args()
    interrupt_on_signals()
    try:
        with prepared_cluster(options.bin.resolve(), flags, options.port) as cluster:
            cluster.start_all()
            print(describe(cluster), flush=True)
            watch(cluster)
    except KeyboardInterrupt:
        pass
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
