import pytest

from tests.support.table import Table


@pytest.fixture
def blows(gateway):
    """Start a Session under one method: Ash, with 4 Hold, faces the Vault's Sigils and Traps."""

    def start(method="resist", *, sigils=None, **rules):
        table = Table.create(gateway, "blows", method=method, **rules)
        table.do("create_character", name="Ash", hold=4)
        table.do("start_session")
        points = {"points": 4} if method in ("established", "feelings") else {}
        resistances = [{"name": "Sigils", **points, **(sigils or {})}, {"name": "Traps", **points}]
        table.do("create_opposition", name="Vault", resistances=resistances)
        return table

    return start
