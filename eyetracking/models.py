"""Gathers this app's models, for Django and for the apps above."""

from eyetracking.live.models import LiveBatch, LiveFeed
from eyetracking.recordings.models import RecordedTrial, Recording
from eyetracking.setups.models import Setup

__all__ = ["LiveBatch", "LiveFeed", "RecordedTrial", "Recording", "Setup"]
