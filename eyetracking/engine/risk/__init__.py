"""The model that gives a probability of dyslexia from gaze, and its evidence."""
