"""Winter's training, and the turn of the year."""
