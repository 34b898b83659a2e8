"""Whispers, members, moving a character and erasing, on a store and through a server."""

import pytest
from typer import testing

from tests.support.table import Table


def test_whispers_are_listed_for_their_own(kiledger, local, ana):
    kiledger("do whisper Ana: He [red]lies")
    local("do whisper I know --as Ana")

    assert "Storyteller to Ana: He [red]lies" in local("whispers --as Ana")
    assert "Ana to the Storyteller: I know" in kiledger("whispers")
    assert "lies" not in kiledger("whispers --table")


def test_a_member_is_changed_and_forgotten(kiledger, ana):
    kiledger("change-member Ana --name Anna --external-id chat:7")
    assert "no external id" in kiledger("change-member chat:7 --external-id ''")

    assert "relay --reset" in kiledger("forget Anna")
    assert "Anna" not in kiledger("members") + kiledger("log")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_character_travels_in_a_file_however_it_was_saved(kiledger, ana, tmp_path, encoding):
    kiledger("do describe Mei clan Hérons")
    file = tmp_path / "mei.json"
    file.write_text(kiledger("export-character Mei"), encoding, newline="\r\n")

    assert "played by Ana" in kiledger(f"import-character {file} --name Twin --player Ana")
    assert kiledger.json("sheet Twin")["clan"] == "Hérons"
    file.write_bytes(file.read_bytes()[:200])
    assert "is damaged" in kiledger.fails(f"import-character {file}")


def test_erasing_takes_the_id_and_can_export_first(kiledger, seln, gateway, tmp_path):
    file = tmp_path / "last.jsonl"
    assert f"--export {seln.id}.jsonl --confirm {seln.id}" in kiledger.fails("erase")
    assert "Nothing was erased" in kiledger.fails(f"erase --confirm {seln.id} --export /no/where")
    assert "not other-1" in kiledger.fails(f"erase -c {seln.id} --confirm other-1 --export {file}")
    last = seln.last

    assert "is erased" in kiledger(f"erase --confirm {seln.id} --export {file}")

    assert "is erased" in kiledger(f"erase --confirm {seln.id}")
    assert gateway.ledger.store.listings() == []
    assert f"{last} entries" in kiledger(f"verify {file}")


def test_a_terminal_is_offered_an_export_and_asked_for_the_id(local, seln, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        testing._NamedTextIOWrapper, "isatty", lambda stream: stream.name == "<stdin>"
    )
    other = Table.create(seln.gateway, name="Other")

    assert local.run(f"erase -c {seln.id}", f"n\n{other.id}\n").exit_code == 1
    local(f"erase -c {seln.id}", f"\n{seln.id}\n")

    assert (tmp_path / f"{seln.id}.jsonl").exists()
    assert [listed.id for listed in seln.gateway.ledger.store.listings()] == [other.id]
