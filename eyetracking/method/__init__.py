"""Gaze, as a method of the calibration life cycle."""
