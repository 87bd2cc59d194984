"""`python -m tests.on_postgresql COMMAND…` runs tests on a throwaway PostgreSQL and Redis."""

import os
import signal
import subprocess
import sys

from tests.services import NotInstalledError, PostgreSQL, Redis


def main(command):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that both are stopped then too
    try:
        with PostgreSQL() as postgresql, Redis() as redis:
            urls = {"TEST_DATABASE_URL": postgresql.url, "TEST_REDIS_URL": redis.url}
            return subprocess.run(command, env=os.environ | urls).returncode
    except NotInstalledError as error:
        return f"Nothing was run: {error}."


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
