"""The public API, which HTTP, NATS and the command line all serve. `registry` lists its routes.

Nothing is imported here, so that the command line loads only the routes that it calls.
"""
