import pytest

import kiledger
from kiledger.adapters.library import campaign as module
from tests.support.moves import Troupe


def keep(entries, entry):
    entries.append(entry)
    return entries


EVERYTHING = kiledger.Projection(initial=[], evolve=keep)


def test_a_projection_to_a_point_is_what_it_was_at_that_point_in_either_view(gateway, ledger):
    troupe = Troupe(gateway, "seln", seed=2)
    places = ledger.campaign(), ledger.campaign(member="Ana")
    then = {}
    for _ in range(7):
        last = troupe.play(10)[-1]["number"]
        then[last] = [place.project(EVERYTHING) for place in places]

    for last, views in then.items():
        assert [place.project(EVERYTHING, at=last) for place in places] == views
        assert [len(view) for view in views] == [last, last]
    assert views[0] != views[1]
    assert any(earlier[0] != views[0][:number] for number, earlier in then.items())
    assert EVERYTHING.initial == []


def test_a_projection_is_of_one_moment_though_play_goes_on(campaign, monkeypatch):
    monkeypatch.setattr(module, "LARGEST_PAGE", 2)
    roll = campaign.send("challenge Mei fire")

    def meddle(entries, entry):
        if entry.number == 1:
            campaign.send(f"void {roll.number}")
        return keep(entries, entry)

    *_, last = campaign.project(kiledger.Projection([], meddle))

    assert (last.number, last.voided_by) == (roll.number, None)


def test_what_lies_deep_in_the_initial_state_does_not_leak_between_runs(campaign):
    def evolve(state, entry):
        state["numbers"].append(entry.number)
        return state

    numbers = kiledger.Projection({"numbers": []}, evolve)

    assert campaign.project(numbers, at=2) == {"numbers": [1, 2]}
    assert campaign.project(numbers, character="Mei", before=5) == {"numbers": [3, 4]}


def test_an_evolve_that_forgets_to_return_is_told_so(campaign):
    with pytest.raises(TypeError, match="has to return the state"):
        campaign.project(kiledger.Projection([], list.append))
