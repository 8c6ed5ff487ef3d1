"""Use cases: check who may, load, call the engine, record the change, and say what happened."""
