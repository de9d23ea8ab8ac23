from django.urls import include, path

from reports import views
from reports.editing import views as editing
from reports.game import views as game
from reports.letterhead import views as letterhead

urlpatterns = [
    path("", include("reports.work.urls")),
    path("", include("reports.delivery.urls")),
    path("", include("reports.api.urls")),
    path("", include("reports.research.urls")),
    path("groups/<uuid:pk>/results/", game.results, name="group_results"),
    path("groups/<uuid:pk>/results/letters/", game.letters, name="group_letters"),
    path("groups/<uuid:pk>/results/refer/", game.refer, name="group_refer"),
    path("letterhead/", letterhead.letterhead_page, name="letterhead"),
    path("reports/<uuid:pk>/", views.report_page, name="report"),
    path("reports/<uuid:pk>/pdf/", views.download, name="report_pdf"),
    path(
        "reports/<uuid:pk>/pdf/family/",
        views.download,
        {"audience": "family"},
        name="report_family_pdf",
    ),
    path("reports/<uuid:pk>/options/", editing.options, name="report_options"),
    path("reports/<uuid:pk>/override/", editing.override, name="report_override"),
    path(
        "reports/<uuid:pk>/override/remove/",
        editing.remove_override,
        name="report_override_remove",
    ),
    path("reports/<uuid:pk>/advice/", editing.advice, name="report_advice"),
    path("reports/<uuid:pk>/advice/item/", editing.item, name="report_advice_item"),
    path("reports/<uuid:pk>/pdf/make/", views.make_pdf, name="report_make_pdf"),
    path("reports/<uuid:pk>/pdf/progress/", views.pdf_progress, name="report_pdf_progress"),
    path("reports/<uuid:pk>/correct/", views.correct, name="report_correct"),
    path("reports/<uuid:pk>/discard/", views.discard, name="report_discard"),
    path("reports/<uuid:pk>/share/", views.share, {"shared": True}, name="report_share"),
    path("reports/<uuid:pk>/unshare/", views.share, {"shared": False}, name="report_unshare"),
]
