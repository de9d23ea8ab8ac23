"""What the examiner sees of a reading in progress."""

from typing import Any

import numpy as np

from eyetracking.live.running import Running, increments_in, unpacked
from eyetracking.models import LiveFeed
from eyetracking.recordings import curves, maps
from eyetracking.setups.models import is_coarse

# Only the latest gaze is drawn, so that the view keeps up however long the reading runs.
MOST_SECONDS, MOST_BATCHES = 120, 2400


def view_of(feed: LiveFeed) -> dict[str, Any]:
    """The scores of the trial in hand, with its curves and places."""
    setup = feed.recording.setup
    if not (feed.running and feed.source and feed.last_second is not None):
        return {}
    running = Running(**feed.running)
    first_batch = max(running.first_batch, feed.batch_count - MOST_BATCHES)
    batches = feed.batches.filter(number__range=(first_batch, feed.batch_count - 1))
    latest = batches.filter(last_second__gte=feed.last_second - MOST_SECONDS).order_by("number")
    rows = list(latest.values_list("number", "last_second", "increments"))
    if not rows:  # it has just been finished or discarded
        return {}
    found = increments_in(row[2] for row in rows)
    recent = rows[0][0] > running.first_batch
    start = rows[0][1] if recent else running.first_second
    earlier = (running.first - found.totals[0], running.second - found.totals[1])
    _, x, y = unpacked(latest.reverse().values_list("samples", flat=True)[:1], 3)
    layout = feed.layout or (setup.layout if setup else None)
    canvas = maps.canvas_for(layout, feed.source["units"], found.x, found.y)
    seen = ~np.isnan(x)
    seconds = feed.last_second - running.first_second
    rate = (running.samples - 1) / seconds if seconds else None
    return {
        "seconds": seconds,
        "rate_hz": rate,
        "lost_share": running.lost / running.samples,
        "mismatch": seconds > 3 and setup and setup.mismatch(feed.source["format"], rate or 0),
        "recent": recent,
        "eye": next(reversed(canvas.drawn(x[seen], y[seen])), None),
        "map": maps.gaze_map(canvas, found, [], coarse=is_coarse(feed.source["format"])),
        "curves": curves.score_curves(found, start, feed.last_second - start, before=earlier),
    }
