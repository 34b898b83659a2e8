"""Commands for play."""
