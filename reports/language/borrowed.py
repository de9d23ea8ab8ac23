"""The sentences with blanks that other apps word in English, and that a report may quote.

Engines know nothing of languages, and a score keeps its sentence for ever. So a sentence is
recognised here, and its blanks are translated in turn; `typed` is somebody's own text. When a
sentence is reworded at its source, add the new one and keep the old for the scores that hold it.
"""

SENTENCES = (
    # Why a sitting has no score
    "The score for %(typed)s is not one that this calibration has seen.",
    "Too few answers to give a score: %(count)s on items that this calibration knows, where at "
    "least %(fewest)s are needed.",
    "Age %(age)s is outside the ages that this calibration covers (%(ages)s).",
    "Too few exercises were given: %(count)s, where %(fewest)s are needed.",
    "Too few exercises could be compared with other children's: %(count)s, where %(fewest)s are "
    "needed.",
    "The game was hardly played: fewer than %(fewest)s exercises have a click.",
    "The age (%(age)s) is outside the model's ages, %(ages)s.",
    "The model is for ages %(ages)s, and not %(age)s.",
    "This recording has no score. Its rate is %(rate)s Hz, and the model is for %(own)s Hz.",
    "This recording has no score. It shows less than %(shortest)s s of reading, or the tracker is "
    "too noisy for saccades to be seen. A slow reader may need a recording of 20 s or more.",
    "The result is held back, because there was %(obstacles)s.",
    "No calibration is in use for this test and %(equipment)s to estimate a risk.",
    # A calibration's shortfalls
    "its AUC (%(found)s) is below %(floor)s",
    "its %(figure)s (%(found)s) is below %(floor)s",
    "it was made from fewer than %(fewest)s people",
    "it had fewer than %(fewest)s people %(positive)s, or as not",
    "it had fewer than %(fewest)s people in an age group",
    "it was fitted to %(ratings)s",
    "stand-in ratings (%(typed)s; not experts' judgements)",
    # The colour task
    "%(why)s, so the colours could not be compared.",
    "Too few fresh passages were read and understood to compare %(colour)s with white. At least "
    "%(fewest)s of each are needed.",
    "On fresh passages, reading was faster with %(colour)s than on white, by about %(gain)s. The "
    "everyday gain may be smaller.",
    "Reading was faster with %(colour)s than on white, but less was understood.",
    "The fastest colour at first was %(colour)s, but on fresh passages it was not clearly faster "
    "than white. The task can miss a small benefit.",
    # Parts of sentences
    "%(title)s, version %(typed)s",
    "%(first)s, and %(second)s",
    "%(low)s to %(high)s",
    "%(low)s and up",
    "%(low)s and over",
    "under %(share)s",
    "over %(share)s",
    "%(number)s%%",
)
