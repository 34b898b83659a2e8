"""Encounters: Rounds, Turns, and what lasts only for some of them."""
