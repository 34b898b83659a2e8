"""Sending commands, and admitting members."""
