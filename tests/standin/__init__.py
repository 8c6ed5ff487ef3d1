"""A stand-in for Discord on loopback, for tests and benchmarks that run a bot over the wire.

It speaks as much of the gateway and the HTTP API as slash commands need, without TLS or compression.
"""
