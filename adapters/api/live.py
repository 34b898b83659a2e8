"""The route for following a campaign live."""
