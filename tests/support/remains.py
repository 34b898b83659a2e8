"""Looking for what should have been removed from a store."""

import subprocess
import sys

from kiledger.adapters.store.database import TABLES

# In another process, since closing a file drops the locks that SQLite holds on it in this one.
_READ = """import glob, sys
for path in glob.glob(glob.escape(sys.argv[1]) + "*"):
    sys.stdout.buffer.write(open(path, "rb").read())"""


def rows(store):
    """Every row of every table."""
    with store.database.reading() as sql:
        return [
            row for t in ("events", "snapshots", *TABLES) for row in sql.rows(f"SELECT * FROM {t}")
        ]


def remains(store, *words):
    """Those of these words that are in a row or, for SQLite, anywhere in the file or its log."""
    held, location = repr(rows(store)).encode(), store.database.location
    if "://" not in location:
        command = [sys.executable, "-c", _READ, location]
        held += subprocess.run(command, capture_output=True, check=True).stdout
    return [word for word in words if word.lower().encode() in held.lower()]
