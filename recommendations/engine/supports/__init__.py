"""Which study supports a student is likely to find useful, from their other answers."""
