import pytest

from kiledger.domain.core.refusals import Refusal

KI = "air 8 water 8 earth 8 fire 8"


@pytest.fixture
def refusal():
    """Say a line that must be refused and record nothing, and get the reason."""

    def refusal(table, line):
        before = table.last
        with pytest.raises(Refusal) as refused:
            table.say(line)
        assert table.last == before
        assert str(refused.value) == refused.value.detail  # the command line prints this
        return refused.value.detail

    return refusal
