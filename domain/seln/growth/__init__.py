"""What a character gains over a campaign, besides Circles: limits, Chakra and a background."""
