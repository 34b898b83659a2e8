"""What a command, an event, an entry and a game are."""
