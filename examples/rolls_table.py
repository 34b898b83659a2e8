"""Keep a SQL table of every roll in a store, as it stands.

    python rolls_table.py salt.db rolls.db
    sqlite3 rolls.db "SELECT name, outcome, COUNT(*) FROM rolls GROUP BY 1, 2"

Either may be a PostgreSQL URL. Stop it however you like: the next run goes on from where it was.
"""

import sys
from collections.abc import Iterator
from contextlib import suppress

import kiledger
from kiledger import AuditEntry, Moment, Sql

COLUMNS = """
    campaign TEXT, entry INTEGER, roll INTEGER, session INTEGER,
    character_id TEXT, name TEXT, result INTEGER, outcome TEXT,
    PRIMARY KEY (campaign, entry, roll)"""


def affected(campaign: Moment, entry: AuditEntry) -> Iterator[AuditEntry]:
    """An entry, those that it concerns, and so on: a voided correction changes the roll too."""
    waiting, seen = [entry], set[int]()
    while waiting:
        yield (each := waiting.pop())
        waiting += [campaign.entry(number) for number in each.concerns if number not in seen]
        seen.update(each.concerns)


def evolve(sql: Sql, campaign: Moment, entry: AuditEntry) -> None:
    """kiledger knows how each roll stands, so the rows are copied afresh and never worked out."""
    for each in affected(campaign, entry):
        sql.rows("DELETE FROM rolls WHERE campaign = ? AND entry = ?", campaign.id, each.number)
        for index, roll in enumerate([] if each.voided_by else each.rolls):
            where = campaign.id, each.number, index, (each.placed or each).session
            what = roll.character, each.names.get(roll.character or ""), roll.result, roll.outcome
            sql.rows("INSERT INTO rolls VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *where, *what)


# In the table's view, so that the players can be shown it. A secret outcome is null until revealed.
ROLLS = kiledger.DurableProjection("rolls", tables={"rolls": COLUMNS}, evolve=evolve)

if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        with suppress(KeyboardInterrupt), kiledger.open(sys.argv[1], create=False) as ledger:
            ledger.keep_up(ROLLS, into=sys.argv[2])
    except kiledger.Problem as problem:
        sys.exit(problem.detail)
