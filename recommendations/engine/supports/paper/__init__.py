"""The search over 67 set-ups of Zingoni, Taborri and Calabrò (2024), kept as a comparison."""
