import pytest

import kiledger

MEI = "create Mei air 8 water 10 earth 8 fire 8 attributes fire 2"


@pytest.fixture
def ledger(settings):
    with kiledger.open(settings.store) as ledger:
        yield ledger


@pytest.fixture
def campaign(ledger):
    """Five entries: a Session is running, and Ana plays Mei."""
    campaign = ledger.create_campaign("The Salt Road")
    campaign.admit("Ana")
    campaign.batch([MEI, "hand over Mei Ana", "start session"])
    return campaign


def refusal(function, *arguments, **keywords):
    with pytest.raises(kiledger.Problem) as raised:
        function(*arguments, **keywords)
    return raised.value
