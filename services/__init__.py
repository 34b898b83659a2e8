"""The use cases. They are synchronous, and reach the world only through `engine.ports`."""
