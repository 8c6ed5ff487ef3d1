"""The steps from each schema to the next. `bot.store.schema` runs them."""
