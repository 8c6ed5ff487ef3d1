"""What belongs to the whole table: its loot and its clocks."""
