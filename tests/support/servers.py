"""Real servers for tests, each on a free loopback port."""

import os
import shutil
import socket
import threading
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from kiledger.adapters.server import server


def program(name, package, *folders):
    """The path of a program that a test needs. Without it the test is skipped, except in CI."""
    path = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *folders]))
    if path is None:
        message = f"{name} is not installed: install the {package} package"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


@contextmanager
def serving(gateway, settings):
    """The service on a thread of this process. Yields its URL."""
    service = server(gateway, replace(settings, host="127.0.0.1", port=0))
    thread = threading.Thread(target=service.run)
    thread.start()
    try:
        wait_until(lambda: service.started or not thread.is_alive(), "the server to start")
        yield f"http://127.0.0.1:{service.servers[0].sockets[0].getsockname()[1]}"
    finally:
        service.should_exit = True
        thread.join()
