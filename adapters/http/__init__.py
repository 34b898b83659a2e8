"""The API over HTTP, on Litestar."""
