from django.urls import path

from recommendations.questionnaire import entry, views

urlpatterns = [
    path("link/study/<str:token>/", entry.student_page, name="questionnaire"),
    path("link/study/<str:token>/<slug:step>/", entry.student_page, name="questionnaire_step"),
    path("office/questionnaires/<uuid:pk>/", views.answers, name="questionnaire_answers"),
    path("office/questionnaires/<uuid:pk>/delete/", views.delete, name="questionnaire_delete"),
]
