"""Runs a server, a load and Prometheus on loopback, until Ctrl+C. It keeps no files.

Flags that are not listed here go to redoubt-loadtest, and REDOUBT_* variables to the server.
"""

import argparse
import sys
import time

from processes import PROGRAMS, Failure, interrupt_on_signals, port
from stack import prometheus_alone, start_load, start_server

USUAL_LOAD = ["--matches=4", "--spectators=1", "--enemies=8000", "--duration=1h"]


def run(prometheus_port: int, load: list[str]) -> None:
    with prometheus_alone(prometheus_port) as stack:
        start_server(stack, PROGRAMS)
        print(f"play: http://{stack.play}/")
        print(f"ops: http://{stack.ops}/")
        print(f"prometheus: http://{stack.prometheus}/", flush=True)
        start_load(stack, PROGRAMS, load, quiet=False)
        if stack.processes["redoubt-loadtest"].wait() == 2:
            raise Failure("redoubt-loadtest did not accept its flags")
        print("The load has ended. Prometheus keeps its series until Ctrl+C.", file=sys.stderr)
        while True:
            stack.check_running("redoubt", "prometheus")
            time.sleep(1)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./dev monitor",
        description=__doc__,
        epilog=f"With none, the load is {' '.join(USUAL_LOAD)}.",
        allow_abbrev=False,
    )
    parser.add_argument("--prometheus-port", type=port, default=0, help="by default a free one")
    options, load = parser.parse_known_args()
    interrupt_on_signals()
    try:
        run(options.prometheus_port, load or USUAL_LOAD)
    except KeyboardInterrupt:
        pass
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
