"""kiledger as a synchronous Python library, on a store that this process opens itself.

Its public names are those of the `kiledger` package.
"""
