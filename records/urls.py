from django.urls import include, path

from records.examinees import views as examinees
from records.examinees.outside import views as outside
from records.groups import views as groups
from records.jobs import views as jobs
from records.merging import views as merging
from records.roster import views as rosters

urlpatterns = [
    path("", include("records.members.urls")),
    path("", include("records.consent.urls")),
    path("", include("records.rights.urls")),
    path("examinees/register/", examinees.register, name="examinee_register"),
    path("examinees/<uuid:pk>/details/", examinees.edit, name="examinee_edit"),
    path("examinees/<uuid:pk>/guardians/add/", examinees.add_guardian, name="guardian_add"),
    path("examinees/<uuid:pk>/outside/add/", examinees.add_outside_score, name="outside_add"),
    path("examinees/outside/", outside.upload, name="outside_upload"),
    path("examinees/outside/<uuid:pk>/", outside.preview, name="outside_import"),
    path("examinees/duplicates/", merging.duplicates, name="duplicates"),
    path("examinees/<uuid:pk>/merge/<uuid:other>/", merging.merge, name="merge"),
    path("examinees/<uuid:pk>/is-not/<uuid:other>/", merging.tell_apart, name="tell_apart"),
    path("groups/", groups.group_list, name="groups"),
    path("groups/new/", groups.create, name="group_create"),
    path("groups/<uuid:pk>/rename/", groups.rename, name="group_rename"),
    path("groups/<uuid:pk>/delete/", groups.delete, name="group_delete"),
    path("groups/<uuid:pk>/add/", groups.add, name="group_add"),
    path("groups/<uuid:pk>/remove/<uuid:examinee>/", groups.remove, name="group_remove"),
    path("groups/<uuid:pk>/roster/", rosters.upload, name="group_roster"),
    path("groups/rosters/", rosters.upload, name="roster_upload"),
    path("groups/rosters/<uuid:pk>/", rosters.roster_page, name="roster"),
    path("groups/rosters/<uuid:pk>/dates/", rosters.ask_order_again, name="roster_dates"),
    path("groups/rosters/<uuid:pk>/import/", rosters.confirm, name="roster_confirm"),
    path("groups/rosters/<uuid:pk>/discard/", rosters.discard, name="roster_discard"),
    path("members/<uuid:pk>/groups/", groups.limit, name="member_groups"),
    path("guardians/<uuid:pk>/", examinees.edit_guardian, name="guardian_edit"),
    path("outside/<uuid:pk>/remove/", examinees.remove_outside_score, name="outside_remove"),
    path("jobs/<uuid:pk>/", jobs.progress, name="job"),
    path("jobs/<uuid:pk>/again/", jobs.try_again, name="job_again"),
]
