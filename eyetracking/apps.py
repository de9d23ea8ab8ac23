from importlib import import_module

from django.apps import AppConfig


class EyetrackingConfig(AppConfig):
    name = "eyetracking"

    def ready(self) -> None:
        from psychometrics import methods

        methods.register("gaze", "eyetracking.method.method.GazeMethod")
        import_module("eyetracking.receivers")
        import_module("eyetracking.recordings.uploads")
        import_module("eyetracking.live.services")
