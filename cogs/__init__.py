"""The slash commands. Each one parses, calls a service and returns its reply."""
