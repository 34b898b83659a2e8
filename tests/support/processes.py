"""kiledger as a real process, for tests that kill it, starve it or run several."""

import os
import subprocess
import sys
from pathlib import Path

import httpx

from tests.support.servers import free_port, wait_until
from tests.support.table import ADMIN

KILEDGER = str(Path(sys.executable).with_name("kiledger"))


def environment(**variables):
    """This process's own, with none of its kiledger settings."""
    return {k: v for k, v in os.environ.items() if not k.startswith("KILEDGER_")} | variables


def kiledger(*arguments, **variables):
    """Run a command to its end."""
    command = [KILEDGER, *map(str, arguments)]
    env = environment(**variables)
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)


class Server:
    """`kiledger serve` on a free loopback port, which it keeps when it is started again."""

    def __init__(self, store, folder, arguments=("serve",), program=(KILEDGER,), **variables):
        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", folder / f"server-{port}.log"
        self.variables = {
            "KILEDGER_STORE": store,
            "KILEDGER_ADMIN_TOKEN": ADMIN,
            "KILEDGER_RATE_LIMIT": "0",
            **variables,
            "KILEDGER_HOST": "127.0.0.1",
            "KILEDGER_PORT": str(port),
        }
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        self.process = None
        self._command = [*program, *arguments]

    def launch(self):
        with self.log.open("a") as log:
            env = environment(**self.variables)
            self.process = subprocess.Popen(self._command, env=env, stdout=log, stderr=log)
        return self

    def wait(self):
        wait_until(self.is_ready, "kiledger to be ready", seconds=90)
        return self

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.http.get("/readyz").is_success
        except httpx.TransportError:
            return False

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.launch()

    def __exit__(self, *_):
        self.kill()
        self.http.close()
