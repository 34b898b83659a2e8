"""The baselines: eventsourcing and Litestar as they come.

Run as a module, it is `kiledger serve` with one more route, an empty POST at /empty.
"""

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event


class Counter(Aggregate):
    def __init__(self):
        self.count = 0

    @event("Counted")
    def add(self, amount):
        self.count += amount


def application(path, *, cache):
    env = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)}
    return Application(env | ({"AGGREGATE_CACHE_MAXSIZE": "100"} if cache else {}))


def serve():
    from litestar import post

    from kiledger.adapters import cli, server

    @post("/empty")
    async def empty() -> None:
        pass

    documents = server.documents
    server.documents = lambda: [*documents(), empty]
    cli.main()


if __name__ == "__main__":
    serve()
