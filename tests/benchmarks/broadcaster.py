"""The yardstick: a bare `websockets` server that broadcasts a file's text whenever `/send` is asked for."""

import asyncio
import sys
from http import HTTPStatus
from pathlib import Path

from websockets.asyncio.server import broadcast, serve


async def main(port, text):
    def on_request(connection, request):
        if request.path != "/send":
            return None
        broadcast(server.connections, text)
        return connection.respond(HTTPStatus.OK, "")

    async def watch(connection):
        await connection.wait_closed()

    options = {"process_request": on_request, "compression": None, "ping_interval": None, "backlog": 2048}
    async with serve(watch, "127.0.0.1", port, **options) as server:
        print("ready", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), Path(sys.argv[2]).read_text()))
