"""Commands that take a campaign out of the store, check it, and bring one in."""
