"""Entries in, views out. A view that is built up entry by entry is a `fold.Fold`."""
