"""The API's replies, drawn for the terminal. Each takes plain JSON, from a store or a server."""
