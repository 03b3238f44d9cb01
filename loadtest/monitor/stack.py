"""A server, a load tester and a Prometheus that scrapes both, all on loopback."""

import os
import re
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
PROGRAMS = ROOT / "build/bin"
PATIENCE_S = 120


class Failure(Exception):
    pass


def fetch(url: str) -> str:
    # Loopback needs no proxy, whatever the environment says.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, timeout=PATIENCE_S) as response:
        return str(response.read().decode())


def interrupt_on_signals() -> None:
    """So that these clean up as Ctrl+C does."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)


@contextmanager
def reserved_port(port: int = 0) -> Iterator[str]:
    """While it is bound here, only a program that asks for it by number can listen on it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            holder.bind(("127.0.0.1", port))
        except OSError as error:
            raise Failure(f"port {port}: {error.strerror}") from error
        yield f"127.0.0.1:{holder.getsockname()[1]}"


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(30)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@dataclass
class Stack:
    """The addresses are HOST:PORT."""

    play: str
    ops: str
    generator: str
    prometheus: str
    folder: Path
    cleanup: ExitStack
    processes: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)

    def start(
        self, name: str, *command: str | Path, quiet: bool = True,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        log = self.cleanup.enter_context(open(self.folder / f"{name}.log", "ab"))
        output = log if quiet else None
        # In a group of its own, Ctrl+C does not reach it, so they stop in order: the last first.
        process = subprocess.Popen(
            command, stdout=output, stderr=output, process_group=0,
            env={**os.environ, **(variables or {})},
        )
        self.cleanup.callback(stop, process)
        self.processes[name] = process

    def kill(self, name: str) -> None:
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def log_of(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(encoding="utf-8", errors="replace")

    def check_running(self, *names: str) -> None:
        for name in names or self.processes:
            if (status := self.processes[name].poll()) is not None:
                log = self.log_of(name)[-2000:]
                raise Failure(f"{name} ended with status {status}\n{log}".rstrip())

    def wait_for(self, what_is_missing: Callable[[], str]) -> None:
        """Until the function has no complaint."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            self.check_running()
            try:
                complaint = what_is_missing()
            except OSError as error:
                complaint = str(error)
            if not complaint:
                return
            if time.monotonic() > deadline:
                raise Failure(f"after {PATIENCE_S} s: {complaint}")
            time.sleep(0.5)

    def wait_until_ready(self, url: str) -> None:
        self.wait_for(lambda: "" if fetch(url) else f"{url} is empty")


def shorten(rules: str, factor: int) -> str:
    """Divides every range and every `for` of the alert rules by the factor."""
    def divide(found: re.Match[str]) -> str:
        seconds = int(found[2]) * {"s": 1, "m": 60, "h": 3600}[found[3]]
        return f"{found[1]}{seconds * 1000 // factor}ms"

    return re.sub(r"(\[|\bfor: )(\d+)([smh])\b", divide, rules)


def write_config(stack: Stack, speed_up: int) -> Path:
    """The shipped configuration, with this stack's ports, scraped and evaluated every second."""
    text = (DEPLOY / "prometheus.yml").read_text(encoding="utf-8")
    changes = {
        '"127.0.0.1:7778"': f'"{stack.ops}"',
        '"127.0.0.1:7779"': f'"{stack.generator}"',
        "scrape_interval: 5s": "scrape_interval: 1s",
        "evaluation_interval: 5s": "evaluation_interval: 1s",
    }
    for old, new in changes.items():
        if old not in text:
            raise Failure(f"deploy/prometheus.yml: expected to find {old}")
        text = text.replace(old, new)
    rules = (DEPLOY / "alerts.yml").read_text(encoding="utf-8")
    (stack.folder / "alerts.yml").write_text(shorten(rules, speed_up), encoding="utf-8")
    config = stack.folder / "prometheus.yml"
    config.write_text(text, encoding="utf-8")
    return config


@contextmanager
def prometheus_alone(port: int = 0, speed_up: int = 1) -> Iterator[Stack]:
    """Everything that the stack starts is stopped, and its files removed, on leaving."""
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="redoubt-monitor-")))
        play, ops, generator, prometheus = (
            cleanup.enter_context(reserved_port(each)) for each in (0, 0, 0, port)
        )
        stack = Stack(play, ops, generator, prometheus, folder, cleanup)
        stack.start(
            "prometheus", "prometheus", f"--config.file={write_config(stack, speed_up)}",
            f"--storage.tsdb.path={folder / 'series'}", f"--web.listen-address={prometheus}",
        )
        stack.wait_until_ready(f"http://{prometheus}/-/ready")
        yield stack


def start_server(
    stack: Stack, programs: Path, flags: Sequence[str] = (),
    variables: Mapping[str, str] | None = None,
) -> None:
    stack.start(
        "redoubt", programs / "redoubt", "serve", f"--listen={stack.play}",
        f"--ops-listen={stack.ops}", f"--data-dir={stack.folder / 'data'}", "--drain-seconds=0",
        "--allow-load-test", *flags, variables=variables,
    )
    stack.wait_until_ready(f"http://{stack.ops}/readyz")


def start_load(stack: Stack, programs: Path, flags: Sequence[str], quiet: bool) -> None:
    stack.start(
        "redoubt-loadtest", programs / "redoubt-loadtest", f"--url=http://{stack.play}",
        f"--metrics-listen={stack.generator}", *flags, quiet=quiet,
    )
