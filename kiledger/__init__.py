"""The record of a tabletop campaign: rules, history, corrections and replay."""

from . import _moved

_moved.install()
