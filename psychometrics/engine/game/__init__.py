"""The game's risk model: from counts of clicks, hits and misses to a probability."""
