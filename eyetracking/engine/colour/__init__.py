"""The colour task: its colours, its plan, its decision, and lining gaze up with it."""
