"""What a table shares: things that are handed over, and random tables."""
