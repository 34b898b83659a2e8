"""Routes that describe the games."""
