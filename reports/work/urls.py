from django.urls import path

from reports.case import views as case
from reports.work import home, lists
from reports.work.models import Errand
from reports.work.queues import QUEUES

urlpatterns = [
    path("", home.home, name="home"),
    path("examinees/", lists.examinees, name="examinees"),
    path("examinees/<uuid:pk>/", case.case_page, name="case"),
    path("sittings/<uuid:pk>/scored/", case.scoring_progress, name="scoring_progress"),
    path("signed/", lists.signed, name="signed_reports"),
    path("shared/", lists.shared, name="shared_reports"),
    path("shared/<uuid:sitting>/", lists.shared_report, name="shared_report"),
    path("work/unsent/done/", lists.ticking_off(Errand.Kind.SEND), name="unsent_done"),
    path("work/outdated/done/", lists.ticking_off(Errand.Kind.REVIEW), name="outdated_done"),
    *(
        path(f"work/{queue.name.replace('_', '-')}/", lists.queue_list(queue), name=queue.name)
        for queue in QUEUES
        if not queue.own_page
    ),
]
