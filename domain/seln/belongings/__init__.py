"""What a character owns and has learned, whether or not it is synced."""
