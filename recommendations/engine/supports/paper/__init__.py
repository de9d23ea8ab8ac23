"""The search over 67 set-ups of Zingoni and others, kept as a comparison."""
