"""The rules. Pure: dice and history are passed in, and nothing here does I/O."""
