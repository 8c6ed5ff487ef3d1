"""Families: who is whose kin, births, heirs, and the facts that the chronicle tells of them."""
