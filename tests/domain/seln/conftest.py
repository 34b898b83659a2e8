import pytest


@pytest.fixture
def ki(seln):
    """One element of a sheet."""
    return lambda character, element: seln.sheet(character)["elements"][element]


@pytest.fixture
def roll(seln):
    """Mei's Fire Challenge, 2d6 + 2, with her Charge spent so that a Flourish shows."""
    seln.do("spend_charge", character="Mei", element="fire")
    return lambda **fields: seln.do(
        "challenge", **{"character": "Mei", "element": "fire", **fields}
    )
