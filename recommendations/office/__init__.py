"""The disability office: its students, their plans, letters and exam arrangements."""
