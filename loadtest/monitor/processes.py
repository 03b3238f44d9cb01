"""Programs on loopback that are started together, watched, and stopped together."""

import os
import signal
import socket
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "build/bin"
PATIENCE_S = 120


class Failure(Exception):
    pass


def fetch_bytes(url: str, token: str = "") -> bytes:
    # Loopback needs no proxy, whatever the environment says.
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    with opener.open(urllib.request.Request(url, headers=headers), timeout=PATIENCE_S) as response:
        return bytes(response.read())


def fetch(url: str, token: str = "") -> str:
    return fetch_bytes(url, token).decode()


def interrupt_on_signals() -> None:
    """So that these clean up as Ctrl+C does, and a second one does not cut that short."""
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def interrupt(*_: object) -> None:
        for number in numbers:
            signal.signal(number, lambda *_: None)
        raise KeyboardInterrupt

    for number in numbers:
        signal.signal(number, interrupt)


def port(text: str) -> int:
    """For argparse."""
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


@contextmanager
def reserved_port(number: int = 0, host: str = "127.0.0.1") -> Iterator[str]:
    """While it is bound here, only a program that asks for it by number can listen on it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            holder.bind((host, number))
        except OSError as error:
            raise Failure(f"port {number}: {error.strerror}") from error
        yield f"{host}:{holder.getsockname()[1]}"


def stop(process: subprocess.Popen[bytes], how: signal.Signals = signal.SIGTERM) -> None:
    process.send_signal(how)
    try:
        process.wait(30)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


@dataclass
class Processes:
    folder: Path  # for their logs
    cleanup: ExitStack
    processes: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict, init=False)

    def start(
        self, name: str, *command: str | Path, quiet: bool = True,
        variables: Mapping[str, str] | None = None, stop_with: signal.Signals = signal.SIGTERM,
    ) -> None:
        with open(self.folder / f"{name}.log", "ab") as log:
            output = log if quiet else None
            # In a group of its own, Ctrl+C does not reach it, so they stop in order: the last
            # first. setpriv has the kernel stop it if this process is killed.
            process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *command], stdout=output, stderr=output,
                process_group=0, env={**os.environ, **(variables or {})},
            )
        self.cleanup.callback(stop, process, stop_with)
        self.processes[name] = process

    def kill(self, name: str) -> None:
        stop(self.processes.pop(name), signal.SIGKILL)

    def log_of(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text(encoding="utf-8", errors="replace")

    def check_running(self, *names: str) -> None:
        for name in names or self.processes:
            if (status := self.processes[name].poll()) is not None:
                log = self.log_of(name)[-2000:]
                raise Failure(f"{name} ended with status {status}\n{log}".rstrip())

    def wait_for(self, what_is_missing: Callable[[], str], period_s: float = 0.5) -> None:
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
            time.sleep(period_s)

    def wait_until_ready(self, url: str) -> None:
        self.wait_for(lambda: "" if fetch(url) else f"{url} is empty", period_s=0.05)
