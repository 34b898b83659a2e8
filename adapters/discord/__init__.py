"""The Discord bot. It reaches kiledger only through the public client.

Only `feed.py` and the greeting of `/link` write where a whole channel can read, and both use the
bot's own view, which is the table's. Every answer to a user is ephemeral.
"""
