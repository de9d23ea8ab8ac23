from importlib import import_module

from django.apps import AppConfig


class RecommendationsConfig(AppConfig):
    name = "recommendations"

    def ready(self) -> None:
        import_module("recommendations.questionnaire.answering")
        import_module("recommendations.office.receivers")
