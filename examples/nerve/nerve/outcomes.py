from typing import Literal

from kiledger.game import Odds, graded, totals

Outcome = Literal["holds", "falters"]
OUTCOMES: tuple[Outcome, ...] = ("holds", "falters")
POOL = (6,)


def judge(face: int, nerve: int) -> Outcome:
    return "holds" if face <= nerve else "falters"


def chances(nerve: int) -> Odds[str]:
    return graded(totals(POOL), lambda face: judge(face, nerve), OUTCOMES)
