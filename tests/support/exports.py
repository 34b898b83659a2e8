"""Reading exports, and forging them as someone who knows the format would."""

import hashlib
import io
import json

from kiledger.domain.core.values import plain
from kiledger.services.archiving.export import Export
from kiledger.services.archiving.verify import verify_export
from tests.support.table import ADMIN, Table


def verified(export, head=None, **options):
    return plain(verify_export(Export([export]), head, **options))


def imported(gateway, export, **query):
    """The new campaign, as its first Storyteller."""
    opened = Table(gateway, "", ADMIN).call("import_campaign", upload=io.BytesIO(export), **query)
    return Table(gateway, opened["id"], opened["token"])


def forked(table, **body):
    opened = table.call("fork_campaign", body)
    return Table(table.gateway, opened["id"], opened["token"])


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


class Forgery:
    """An export to change at will. `signed` makes every hash and the checksum fit again."""

    def __init__(self, export):
        self.header, *self._lines, _ = map(json.loads, export.splitlines())
        self.public = {line["number"]: json.loads(line["public"]) for line in self._lines}
        whole = (line for line in self._lines if "private" in line)
        self.private = {line["number"]: json.loads(line["private"]) for line in whole}

    def events(self, type):
        """The public events of a type, each with the number of its entry."""
        return [(n, e) for n, p in self.public.items() for e in p["events"] if e["type"] == type]

    def signed(self, **spelling):
        spelling = {"separators": (",", ":"), "ensure_ascii": False} | spelling
        lines, hash = [self.header], "0" * 64
        for line in (line for line in self._lines if line["number"] in self.public):
            line = line | {"public": json.dumps(self.public[line["number"]], **spelling)}
            if self.private:
                line["private"] = json.dumps(self.private[line["number"]], **spelling)
            digest = line.get("private_digest") or sha(line["private"])
            hash = sha(f"{hash}\n{line['public']}\n{digest}")
            lines.append(line | {"hash": hash})
        text = "".join(json.dumps(line) + "\n" for line in lines)
        end = {"count": len(lines) - 1, "hash": hash, "checksum": sha(text)}
        return f"{text}{json.dumps(end)}\n".encode()
