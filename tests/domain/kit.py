"""What the tests of every game share."""


def player_of(table, character, name="Ana"):
    """The place of a new member, who is handed a character."""
    player = table.admit(name)
    table.do("hand_over", character=character, player=name)
    return player
