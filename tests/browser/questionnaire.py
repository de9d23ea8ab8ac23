"""What a student does with their link to the questionnaire."""

from recommendations.engine.supports.items import DIFFICULTIES


def choose(student, question, rating):
    """Give a rating to the page's question of this number, counted from 0."""
    student.main.get_by_role("group").nth(question).get_by_role("radio").nth(rating).check()


def fill_in_questionnaire(student, link, *, calibration="Yes, I agree"):
    """Answer it all in English. `calibration` is None for a student who is not asked."""
    student.page.goto(link)
    student.sees("Who sees your answers")
    student.press("I agree. Start")
    student.sees("How hard do you find each of these?")
    for question in range(len(DIFFICULTIES)):
        choose(student, question, 2 + question % 4)
    student.press("Go on")
    finish_from_the_round(student, calibration=calibration)


def finish_from_the_round(student, *, calibration):
    student.sees("How useful is this to you")
    for rated, rating in enumerate([5, 4, 1, 2, 4]):
        student.main.get_by_text(f"You have rated {rated} of 5").wait_for()
        choose(student, 0, rating)
        student.press("Go on")
    student.sees("A little about you")
    student.main.get_by_label("What do you study").fill("History, second year")
    if calibration:
        student.main.get_by_label(calibration, exact=True).check()
    student.press("Finish")
    student.sees("Your answers are saved")
