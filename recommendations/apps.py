from importlib import import_module

from django.apps import AppConfig


class RecommendationsConfig(AppConfig):
    name = "recommendations"

    def ready(self) -> None:
        from psychometrics import methods

        methods.register("supports", "recommendations.method.method.Supports")
        methods.register_starter("starter-supports", "recommendations.method.scorer.starter")
        import_module("recommendations.questionnaire.answering")
        import_module("recommendations.office.receivers")
