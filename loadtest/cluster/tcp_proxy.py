"""A TCP proxy between two loopback ports, which can be made to fail as a network does."""

import asyncio
import socket
import struct
import threading
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

Value = TypeVar("Value")


class TcpProxy:
    """It runs on a thread of its own, until close()."""

    def __init__(self, target_port: int) -> None:
        self._target_port = target_port
        self._is_forwarding = asyncio.Event()
        self._is_forwarding.set()
        self._is_resetting = False
        self._sockets: set[asyncio.StreamWriter] = set()
        self._connections: set[asyncio.Task[None]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._listener = self._run(asyncio.start_server(self._accept, "127.0.0.1", 0))
        self.port = int(self._listener.sockets[0].getsockname()[1])

    def stall(self) -> None:
        """Nothing passes, not even a close. What was sent meanwhile arrives after restore()."""
        self._run(self._switch(forward=False, reset=False))

    def reset(self) -> None:
        """Resets every connection, and each new one until restore()."""
        self._run(self._switch(forward=True, reset=True))

    def restore(self) -> None:
        self._run(self._switch(forward=True, reset=False))

    def close(self) -> None:
        self._run(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, work: Coroutine[Any, Any, Value]) -> Value:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _switch(self, forward: bool, reset: bool) -> None:
        self._is_resetting = reset
        if reset:
            for each in self._sockets:
                send_reset(each)
        if forward:
            self._is_forwarding.set()
        else:
            self._is_forwarding.clear()

    async def _shut_down(self) -> None:
        self._listener.close()
        await self._switch(forward=True, reset=True)
        await asyncio.gather(*self._connections)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._serve(reader, writer))
        self._connections.add(task)
        task.add_done_callback(self._connections.discard)

    async def _serve(self, from_client: asyncio.StreamReader, client: asyncio.StreamWriter) -> None:
        await self._is_forwarding.wait()
        if self._is_resetting:
            send_reset(client)
            return
        try:
            from_target, target = await asyncio.open_connection("127.0.0.1", self._target_port)
        except OSError:
            send_reset(client)
            return
        self._sockets |= {client, target}
        if self._is_resetting:  # since this began to connect
            send_reset(client)
        await asyncio.gather(self._copy(from_client, target), self._copy(from_target, client))
        self._sockets -= {client, target}

    async def _copy(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await source.read(1 << 16):
                await self._is_forwarding.wait()
                sink.write(data)
                await sink.drain()
        await self._is_forwarding.wait()
        sink.close()


def send_reset(writer: asyncio.StreamWriter) -> None:
    with suppress(OSError):  # it has closed already
        no_linger = struct.pack("ii", 1, 0)
        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, no_linger)
    if not writer.is_closing():
        writer.transport.abort()
