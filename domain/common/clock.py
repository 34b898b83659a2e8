"""Sessions and Scenes."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec.structs import replace

from ..core.commands import Access, Command
from ..core.events import Event, Events, Open
from ..core.names import Names
from ..core.play import Play
from ..core.refusals import Refusal
from ..core.state import Campaign, Clock
from ..core.values import Name, doc


def _titled(what: str, number: int, title: str | None) -> str:
    return f"{what} {number} begins: {title}." if title else f"{what} {number} begins."


class ClockEvent(Open):
    number: int

    def evolve(self, clock: Clock, entry: int) -> Clock:
        raise NotImplementedError

    def apply(self, campaign: Campaign[Any, Any]) -> Campaign[Any, Any]:
        return replace(campaign, clock=self.evolve(campaign.clock, campaign.entry))


class SessionStarted(ClockEvent, tag="session_started"):
    title: str | None

    def evolve(self, clock: Clock, entry: int) -> Clock:
        memo = replace(clock.memo, session_started=entry)
        return Clock(clock.session + 1, 0, running=True, session_title=self.title, memo=memo)

    def narrate(self, names: Names) -> str:
        return _titled("Session", self.number, self.title)


class SceneStarted(ClockEvent, tag="scene_started"):
    title: str | None

    def evolve(self, clock: Clock, entry: int) -> Clock:
        return replace(clock, scene=clock.scene + 1, scene_title=self.title)

    def narrate(self, names: Names) -> str:
        return _titled("Scene", self.number, self.title) if self.title or self.number > 1 else ""


class SceneTitled(ClockEvent, tag="scene_titled"):
    title: str

    def evolve(self, clock: Clock, entry: int) -> Clock:
        return replace(clock, scene_title=self.title)

    def narrate(self, names: Names) -> str:
        return f"Scene {self.number} is titled {self.title}."


class SceneEnded(ClockEvent, tag="scene_ended"):
    def evolve(self, clock: Clock, entry: int) -> Clock:
        return replace(clock, scene_title=None, memo=replace(clock.memo, scene_ended=entry))

    def narrate(self, names: Names) -> str:
        return f"Scene {self.number} ends."


class SessionEnded(ClockEvent, tag="session_ended"):
    scene_kept: bool

    def evolve(self, clock: Clock, entry: int) -> Clock:
        return replace(clock, running=False)

    def narrate(self, names: Names) -> str:
        return f"Session {self.number} ends{' in mid-Scene' * self.scene_kept}."


def _end_scene(play: Play[Any, Any]) -> Events:
    yield SceneEnded(play.clock.scene)
    yield from play.game.on_scene_end(play)


class StartSession(Command, tag="start_session"):
    """Start the next Session, and its first Scene."""

    access = Access.STORYTELLER
    positional = "title"
    aliases = ("new_session", "begin_session")
    example = 'start session "The Salt Road" scene "At the ferry"'

    title: Name | None = None
    scene: Annotated[Name | None, doc("The first Scene's title")] = None

    def decide(self, play: Play[Any, Any]) -> Events:
        clock = play.clock
        if clock.running:
            raise Refusal("session_running", f"Session {clock.session} is still running.")
        yield SessionStarted(clock.session + 1, self.title)
        yield SceneStarted(1, self.scene or clock.scene_title)
        yield from play.game.on_session_start(play)


class EndScene(Command, tag="end_scene"):
    """End the Scene. The next begins at once."""

    access = Access.STORYTELLER
    positional = "title"
    aliases = ("next_scene", "new_scene", "start_scene")
    example = 'end scene "The toll house"'

    title: Annotated[Name | None, doc("The next Scene's title")] = None

    def decide(self, play: Play[Any, Any]) -> Events:
        play.require_session()
        yield from _end_scene(play)
        yield SceneStarted(play.clock.scene + 1, self.title)

    def keep(self, play: Play[Any, Any], played: Iterable[Event]) -> Events:
        yield from play.game.on_scene_end_kept(play, played)


class TitleScene(Command, tag="title_scene"):
    """Give the running Scene a title."""

    access = Access.STORYTELLER
    positional = "title"
    example = "title scene The toll house"

    title: Name

    def decide(self, play: Play[Any, Any]) -> Events:
        play.require_session()
        yield SceneTitled(play.clock.scene, self.title)


class EndSession(Command, tag="end_session"):
    """End the Session and its Scene, and reveal the seed that its dice came from."""

    access = Access.STORYTELLER
    turns_seed = True
    example = "end session"

    keep_scene: Annotated[bool, doc("Stop in mid-Scene, to carry on next time")] = False

    def decide(self, play: Play[Any, Any]) -> Events:
        play.require_session()
        if not self.keep_scene:
            yield from _end_scene(play)
        yield SessionEnded(play.clock.session, self.keep_scene)
        yield from play.game.on_session_end(play)

    def keep(self, play: Play[Any, Any], played: Iterable[Event]) -> Events:
        yield from played if self.keep_scene else play.game.on_scene_end_kept(play, played)
