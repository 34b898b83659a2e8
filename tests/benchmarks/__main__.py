"""`make bench`, or `make bench ONLY="replay backlog"`. It needs Linux, and a quiet machine."""

import resource
import sys
import tempfile
from pathlib import Path

from . import console, delivery, growth, neighbours, search, shorthand, tables, throughput, why
from .measure import HEADER

BENCHMARKS = (
    throughput.one_caller,
    throughput.over_http,
    throughput.replay,
    growth.flatness,
    search.searches,
    search.first_indexing,
    why.histories,
    shorthand.long_lines,
    growth.memory,
    delivery.to_sse,
    delivery.to_nats,
    delivery.backlog,
    growth.cold_start,
    throughput.reads,
    throughput.on_postgres,
    delivery.idle_clients,
    console.console,
    neighbours.neighbours,
    tables.tables,
)


def main(names):
    known = {benchmark.__name__: benchmark for benchmark in BENCHMARKS}
    if unknown := set(names) - set(known):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. There are {', '.join(known)}.")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 32_768), most_files))
    print(HEADER)
    # In the checkout, since a temporary folder may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as folder:
        for name in names or known:
            for row in known[name](Path(folder)):
                print(row, flush=True)


main(sys.argv[1:])
