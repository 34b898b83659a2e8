"""The commands. `app.COMMANDS` says which is in which module."""
