from django.urls import include, path

urlpatterns = [
    path("", include("recommendations.questionnaire.urls")),
]
