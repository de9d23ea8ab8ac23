from django.apps import AppConfig


class EyetrackingConfig(AppConfig):
    name = "eyetracking"
