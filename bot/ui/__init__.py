"""Everything that knows Discord: embeds, buttons, forms and their limits."""
