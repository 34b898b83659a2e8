"""Entries in, views out."""
