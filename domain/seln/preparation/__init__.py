"""What the Storyteller makes ready in secret, to put on the table later."""
