from django.urls import path

from reports import case, home, views
from reports.game import views as game

urlpatterns = [
    path("", home.home, name="home"),
    path("examinees/<uuid:pk>/", case.case_page, name="case"),
    path("sittings/<uuid:pk>/scored/", case.scoring_progress, name="scoring_progress"),
    path("groups/<uuid:pk>/results/", game.results, name="group_results"),
    path("groups/<uuid:pk>/results/letters/", game.letters, name="group_letters"),
    path("groups/<uuid:pk>/results/refer/", game.refer, name="group_refer"),
    path("to-sign/", home.drafts, name="drafts"),
    path("signed/", home.signed, name="signed_reports"),
    path("shared/", home.shared, name="shared_reports"),
    path("reports/<uuid:pk>/", views.report_page, name="report"),
    path("reports/<uuid:pk>/pdf/", views.download, name="report_pdf"),
    path("reports/<uuid:pk>/pdf/make/", views.make_pdf, name="report_make_pdf"),
    path("reports/<uuid:pk>/pdf/progress/", views.pdf_progress, name="report_pdf_progress"),
    path("reports/<uuid:pk>/correct/", views.correct, name="report_correct"),
    path("reports/<uuid:pk>/discard/", views.discard, name="report_discard"),
    path("reports/<uuid:pk>/share/", views.share, {"shared": True}, name="report_share"),
    path("reports/<uuid:pk>/unshare/", views.share, {"shared": False}, name="report_unshare"),
]
