import pytest

from kiledger.domain.games import SYSTEMS
from kiledger.services.shorthand import grammar_of

pytestmark = pytest.mark.parametrize("system", SYSTEMS)


def test_every_command_has_help_by_each_of_its_names(system):
    grammar = grammar_of(system)
    for help in grammar.index():
        assert help.summary
        assert help.usage.startswith(help.name)
        assert all(grammar.help(name) == help for name in (help.type, *help.aliases))
