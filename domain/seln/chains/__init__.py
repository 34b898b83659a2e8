"""Chains: networks of links that the party works through within a Scene."""
