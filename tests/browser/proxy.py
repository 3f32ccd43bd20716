"""A slow network on loopback: a proxy that holds every byte back for a while."""

import asyncio
import contextlib
import threading
from urllib.parse import urlparse


class Proxy:
    """Stands in front of `server`, at `url`. `round_trip` (s) may be changed at any time."""

    def __init__(self, server, round_trip=0.0):
        self.round_trip, self._port = round_trip, urlparse(server.url).port
        self._ready = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._serve()])

    async def _serve(self):
        self._loop, self._done = asyncio.get_running_loop(), asyncio.Event()
        listener = await asyncio.start_server(self._connect, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        self._ready.set()
        await self._done.wait()
        listener.close()

    async def _connect(self, from_page, to_page):
        with contextlib.suppress(OSError, asyncio.CancelledError), contextlib.closing(to_page):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._port)
            with contextlib.closing(to_server):
                ways = (from_page, to_server), (from_server, to_page)
                await asyncio.gather(*(self._carry(*way) for way in ways))

    async def _carry(self, reader, writer):
        due = 0
        while data := await reader.read(1 << 20):
            due = max(due + 1e-6, self._loop.time() + self.round_trip / 2)  # keep the order
            self._loop.call_at(due, lambda data=data: writer.is_closing() or writer.write(data))
        await asyncio.sleep(due + 0.01 - self._loop.time())
        writer.close()

    def __enter__(self):
        self._thread.start()
        self._ready.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._done.set)
        self._thread.join()
