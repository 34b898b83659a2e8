"""Loading a campaign, appending to it, and reading its past."""
