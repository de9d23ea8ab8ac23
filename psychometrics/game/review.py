"""A game calibration's evidence, shaped for its review page and PDF."""

from typing import Any

from psychometrics.classifier import review as shared
from psychometrics.engine.game.evidence import Compared, GameEvidence
from psychometrics.plots.bars import bar_plot
from psychometrics.plots.curves import line_plot
from psychometrics.plots.numbers import count, fine, percent, signed
from psychometrics.plots.style import Axis
from psychometrics.review.tables import estimate, table, title
from screening.content.exercises import EXERCISES


def review_of(evidence: GameEvidence) -> dict[str, Any]:
    importance, lessons = evidence.importance, evidence.learning_curve
    compared = {"everyone": Compared(evidence.held_out, evidence.baseline)} | {
        name if name.isalpha() else f"ages {name}": pair
        for name, pair in evidence.subsets.items()
        if pair.model.people < evidence.held_out.people
    }
    return shared.review_of(evidence) | {
        "baseline": table(
            "This model and the paper's forest",
            [
                "Children",
                "People",
                "AUC",
                "Forest's AUC",
                "Sensitivity",
                "Forest's",
                "Specificity",
                "Forest's",
            ],
            (
                (
                    title(name),
                    count(pair.model.people),
                    *(
                        estimate(each.auc, each.auc_interval, fine)
                        for each in (pair.model, pair.baseline)
                    ),
                    *(percent(each.sensitivity) for each in (pair.model, pair.baseline)),
                    *(percent(each.specificity) for each in (pair.model, pair.baseline)),
                )
                for name, pair in compared.items()
            ),
        ),
        "exercises": bar_plot(
            {
                f"{exercise.number}. {exercise.title}": importance.exercises[exercise.name]
                for exercise in EXERCISES
                if exercise.name in importance.exercises
            },
            "Part of the gap, in log odds",
        ),
        "measures": table(
            "Importance by measure",
            ["Measure", "Part of the gap"],
            ((title(name), signed(part)) for name, part in importance.measures.items()),
        ),
        "learning": line_plot(
            {"AUC": [(lesson.people, lesson.auc) for lesson in lessons]},
            Axis.spanning(
                "Children learnt from", [0, *(each.people for each in lessons)], whole=True
            ),
            "Held-out AUC",
            taking_in=(0.7, 0.9),
        ),
    }
