"""The rules of the games. Pure: no Discord, no database, no clock and no dice but those handed in."""
