"""What must be said beside the game's results."""

STARTER_CAVEAT = (
    "For trial use only. This is an order for following up a whole class, not a probability or a "
    "risk, and it does not suit a referred group. It was fitted to a published game with other "
    "stimuli. There, about four in ten diagnosed children fell outside its top fifth, and more of "
    "the youngest, so a low rank clears nobody."
)

# For the "standing" of each of a score's `details["skills"]`.
STANDING_NAMES = {
    "low": "Among the lowest fifth",
    "middle": "In the middle",
    "high": "Among the highest fifth",
}
SKILLS_CAVEAT = (
    "Each group of exercises is compared with children of about the same age in the calibration's "
    "sample, who are not a norm. A few short exercises cannot measure a skill, and one low group "
    "is common by chance. They only suggest where to look."
)
