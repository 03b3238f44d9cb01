"""A client that notes when its messages come, and reads only when it is told to."""

import json
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from runs import ROOT, Report, RunFailed

SCHEMA = ROOT / "protocol/messages.fbs"
BINARY, CLOSE, PING, PONG = 2, 8, 9, 10


def flatc(root_type: str, content: bytes, to_json: bool) -> bytes:
    source, target = ("m.bin", "m.json") if to_json else ("m.json", "m.bin")
    flags = ["--json", "--strict-json", "--raw-binary"] if to_json else ["--binary"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, source).write_bytes(content)
        files = ["--", source] if to_json else [source]
        subprocess.run(["flatc", *flags, "--root-type", root_type, SCHEMA, *files],
                       cwd=folder, check=True)
        return Path(folder, target).read_bytes()


def client_message(kind: str, body: Report) -> bytes:
    message = json.dumps({"body_type": kind, "body": body}).encode()
    return flatc("redoubt.wire.ClientMessage", message, to_json=False)


def hello_for(match_id: str, spectator: bool = True) -> bytes:
    hello = {"min_version": 1, "max_version": 1, "match_id": match_id, "spectator": spectator}
    return client_message("Hello", hello)


class Watcher:
    def __init__(self, url: str, hello: bytes) -> None:
        address = urlsplit(url)
        self.socket = socket.create_connection((address.hostname, address.port or 0), timeout=60)
        self.socket.sendall(
            f"GET /ws HTTP/1.1\r\nHost: {address.netloc}\r\nConnection: Upgrade\r\n"
            "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode())
        self.stream = self.socket.makefile("rb")
        while self.stream.readline().strip():
            pass
        self.send(BINARY, hello)
        self.latest = b""

    def send(self, kind: int, payload: bytes) -> None:
        """Of up to 125 bytes, masked with zeros."""
        self.socket.sendall(bytes([0x80 | kind, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def read_for(self, seconds: float) -> list[float]:
        """Returns when each message came."""
        times = [time.monotonic()]
        while times[-1] < times[0] + seconds:
            head = self.stream.read(2)
            if len(head) < 2 or head[0] & 15 == CLOSE:
                raise RunFailed("the server dropped a spectator")
            size_bytes = {126: 2, 127: 8}.get(head[1], 0)
            size = int.from_bytes(self.stream.read(size_bytes), "big") if size_bytes else head[1]
            payload = self.stream.read(size)
            if head[0] & 15 == PING:
                self.send(PONG, payload)
            else:
                self.latest = payload
                times.append(time.monotonic())
        return times[1:]

    def latest_body(self) -> Report:
        body: Report = json.loads(flatc("redoubt.wire.ServerMessage", self.latest, True))["body"]
        return body
