"""Points in a campaign, as people name them: a title alone will do."""

import re
from typing import Annotated

import typer

from ...domain.core import names
from ..api.campaigns import get_campaign, get_timeline
from .backend import Backend
from .views.text import Json

FORMS = "an entry, session:2, scene:2.3, a title, a bookmark or an RFC 3339 time"
At = Annotated[str | None, typer.Option(help=f"As things stood at {FORMS}.")]


def point(backend: Backend, text: str) -> str:
    """A point as the API takes it."""
    text = text.strip()
    if re.fullmatch(r"[0-9]+\.[0-9]+", text):
        return f"scene:{text}"
    if numbered := re.fullmatch(r"(session|scene) ([0-9.]+)", text, re.IGNORECASE):
        return f"{numbered[1]}:{numbered[2]}"
    if re.match(r"(session|scene|bookmark) *:|[0-9]+$", text, re.IGNORECASE):
        return text
    marks = {mark["title"]: mark for mark in backend.call(get_timeline)["marks"] if mark["title"]}
    # A title may start with a date, so only what starts no title is taken for a time.
    titled = any(names.key(title).startswith(names.key(text)) for title in marks)
    if not titled and re.fullmatch(r"[0-9]{4}-[0-9][-+:.,0-9TZW ]*", text, re.IGNORECASE):
        return text
    title = names.pick(text, marks, "Session, Scene or bookmark")
    return f"{marks[title]['kind']}:{title}"


def end_of(backend: Backend, text: str) -> Json:
    """The campaign as it stood at a point."""
    return backend.call(get_campaign, at=point(backend, text))


def start_of(backend: Backend, text: str) -> int:
    """The entry at a point. For a Session or a Scene, that is the entry that began it."""
    named = point(backend, text)
    state, kind = backend.call(get_campaign, at=named), named.partition(":")[0].strip().lower()
    if kind not in ("session", "scene"):
        return state["entry"]
    marks = [
        mark for mark in backend.call(get_timeline)["marks"] if mark["entry"] <= state["entry"]
    ]
    return max((m["entry"] for m in marks if m["kind"] in (kind, "session")), default=1)
