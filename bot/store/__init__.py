"""The database. It holds documents as JSON text, and knows nothing of what is in them."""
