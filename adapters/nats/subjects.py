"""The names that NATS clients rely on. Subjects hold only ids, which are `[a-z0-9_-]+`."""

from typing import Literal

View = Literal["table", "storyteller"]

STREAMS: dict[View, str] = {"table": "KILEDGER_TABLE", "storyteller": "KILEDGER_STORYTELLER"}
EVENT_SUBJECT = "kiledger.{view}.{campaign}.{character}.{event}"
NO_CHARACTER = "_"

SERVICE = "kiledger"  # the name of the micro service, and of its queue group
REQUEST_SUBJECT = "kiledger.{request}.{campaign}"
_OF_NO_CAMPAIGN = {"systems": "kiledger.systems", "system": "kiledger.systems.{system}"}
# From the `request` word of a subject to the route that answers it.
REQUESTS = {
    "command": "send_command",
    "say": "say",
    "parse": "parse_shorthand",
    "preview": "preview_roll",
    "state": "get_campaign",
    "sheet": "get_sheet",
    "entries": "list_entries",
    "me": "who_am_i",
    "members": "list_members",
    "whispers": "list_whispers",
    "systems": "list_systems",
    "system": "get_system",
}


def request_subject(request: str) -> str:
    """With any part that varies in braces, as its route has it."""
    return _OF_NO_CAMPAIGN.get(request) or REQUEST_SUBJECT.replace("{request}", request)


def all_events(view: View) -> str:
    return f"kiledger.{view}.>"


def events_of(view: View, campaign: str) -> str:
    return f"kiledger.{view}.{campaign}.>"


def campaign_of(subject: str) -> str:
    return subject.split(".")[2]
