"""For testing a game with pytest: `Contract` for what every game must do, `given` for its rules."""

import pytest

# Before they are imported, so that a failure in them shows what differed.
pytest.register_assert_rewrite(*(f"{__name__}.{m}" for m in ("contract", "pins", "story", "twins")))

from .contract import Contract  # noqa: E402
from .moment import Moment, Move  # noqa: E402
from .story import Given, When, given  # noqa: E402
from .troupe import Moves  # noqa: E402

__all__ = ["Contract", "Given", "Moment", "Move", "Moves", "When", "given"]
