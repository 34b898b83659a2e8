"""The outside world: the store, HTTP, NATS and the command line."""
