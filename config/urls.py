from django.urls import include, path

urlpatterns = [
    path("", include("reports.urls")),
    path("", include("recommendations.urls")),
    path("", include("eyetracking.urls")),
    path("", include("psychometrics.urls")),
    path("", include("screening.urls")),
    path("", include("records.urls")),
]
