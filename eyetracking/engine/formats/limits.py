"""How large a recording may be."""

from records.tables.limits import MEGABYTE

MOST_BYTES = 2_500 * MEGABYTE  # An hour at 1,000 Hz with all of Tobii's columns is about 2 GB.
MOST_JSPSYCH_BYTES = 100 * MEGABYTE  # It is held in memory whole.
MOST_SAMPLES = 8_000_000
MOST_TRIALS = 5_000
MOST_MARKS = 5_000
