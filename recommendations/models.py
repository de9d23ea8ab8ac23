"""Every model of this app, for Django and for the apps above."""

from recommendations.questionnaire.models import Questionnaire, SupportRating

__all__ = ["Questionnaire", "SupportRating"]
