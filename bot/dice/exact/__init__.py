"""Exact odds of a parsed roll, in whole-number weights."""
