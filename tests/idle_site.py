"""Our server around an application that accepts a socket and waits, for tests/test_serve.py."""

import asyncio
import sys

from rpgcombat.server import running


async def application(scope, receive, send):
    await receive()
    await send({"type": "websocket.accept"})
    try:
        await asyncio.Future()
    except asyncio.CancelledError:
        print("The application was told to stop.", flush=True)
        raise


running.run(application, "127.0.0.1", int(sys.argv[-1]), lambda port: f"It is running at {port}")
