"""A private PostgreSQL on loopback, in a temporary folder. Run alone, it prints its URL and serves
until it is interrupted."""

import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import TracebackType
from typing import Any

from process_tree import children_of, is_running

START_SECONDS = 60


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def program(name: str) -> str:
    """Debian keeps the server's programs off the PATH, and pg_config knows where."""
    found = subprocess.run(["pg_config", "--bindir"], check=True, capture_output=True, text=True)
    return str(Path(found.stdout.strip()) / name)


class Postgres:
    """Entering makes and starts it; leaving stops and removes it."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="redoubt-postgres-"))
        self.port = free_port()
        self.password = secrets.token_hex(16)
        self.process: subprocess.Popen[bytes] | None = None
        self._user: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}

    def url(self, port: int | None = None) -> str:
        return f"postgresql://redoubt:{self.password}@127.0.0.1:{port or self.port}/postgres"

    def __enter__(self) -> "Postgres":
        try:
            self._create()
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    def _create(self) -> None:
        (self.folder / "password").write_text(self.password)
        (self.folder / "password").chmod(0o644)
        options = "--pgdata=data --username=redoubt --pwfile=password --auth=scram-sha-256"
        options += " --encoding=UTF8 --locale=C --no-sync"
        command = [program("initdb"), *options.split()]
        ended = subprocess.run(command, capture_output=True, text=True, **self._user)
        if ended.returncode != 0:
            raise OSError(f"initdb failed: {ended.stderr.strip()}")

    def start(self) -> None:
        """Returns once it takes connections."""
        address = ["-h", "127.0.0.1", "-p", str(self.port)]
        # setpriv has the kernel stop it if this process is killed.
        command = ["setpriv", "--pdeathsig", "QUIT", program("postgres"), "-D", "data", "-k", ""]
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                command + address, stdout=log, stderr=log, start_new_session=True, **self._user
            )
        deadline = time.monotonic() + START_SECONDS
        while subprocess.run([program("pg_isready"), "--quiet", *address]).returncode != 0:
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise OSError(f"PostgreSQL did not start: {(self.folder / 'log').read_text()}")
            time.sleep(0.02)

    @contextmanager
    def killed(self) -> Iterator[None]:
        """All its processes get SIGKILL. Leaving starts it again, and waits for its recovery."""
        assert self.process is not None
        try:
            self.process.send_signal(signal.SIGSTOP)  # so that it starts no more children
            children = children_of(self.process.pid)
            for pid in children:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            while any(map(is_running, children)):
                time.sleep(0.01)
            self.process.kill()
            yield
        finally:
            self.process.kill()
            self.process.wait()
            self.start()  # even on the way out, since only a running one frees its shared memory

    def run(self, script: str) -> str:
        command = [program("psql"), "--no-psqlrc", "--quiet", "--no-align", "--tuples-only",
                   "--set=ON_ERROR_STOP=1", "--host=127.0.0.1", f"--port={self.port}",
                   "--username=redoubt", "postgres"]
        ended = subprocess.run(command, input=script, capture_output=True, text=True,
                               env={"PGPASSWORD": self.password})
        if ended.returncode != 0:
            raise OSError(f"psql failed: {ended.stderr.strip()}")
        return ended.stdout

    def rows(self, query: str) -> list[dict[str, Any]]:
        lines = self.run(f"SELECT to_jsonb(found) FROM ({query}) AS found").splitlines()
        return [json.loads(line) for line in lines]

    def close(self) -> None:
        if self.process is not None:
            self.process.send_signal(signal.SIGQUIT)  # nothing is worth a last checkpoint
            self.process.wait()
        shutil.rmtree(self.folder)


def main() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    with Postgres() as postgres:
        print(postgres.url(), flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
