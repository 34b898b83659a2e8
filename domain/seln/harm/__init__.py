"""Harm and its mending: healing, Wounds, Restraints and Downtime."""
