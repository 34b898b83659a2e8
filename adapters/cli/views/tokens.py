"""A token, which is shown only once."""

from ..terminal import say


def show_token(member: str, token: str, campaign: str, url: str | None) -> None:
    link = f"/#campaign={campaign}&token={token}"
    say(f"{member}'s token, shown this once: {token}")
    say(f"Link: {url}{link}" if url else f"Link, after the address of kiledger serve: {link}")
