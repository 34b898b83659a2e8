RULES = [{}, {"trust_players": True}]


def character(m, hidden):
    return {"nerve": (m.secretly if hidden else m.pick)(2, 4, 6)}


MOVES = {"dare": (20, lambda m: {"character": m.who()})}
