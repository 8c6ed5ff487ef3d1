"""Running the bot for real: serving, logs, health, and care of the database."""
