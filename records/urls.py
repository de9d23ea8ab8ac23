from allauth.account import views as account
from django.urls import path

from records.audit import views as audit
from records.consent import views as consent
from records.consent.rounds import link_views as consent_links
from records.consent.rounds import views as rounds
from records.examinees import views as examinees
from records.groups import views as groups
from records.jobs import views as jobs
from records.members import views as members
from records.merging import views as merging
from records.organisations import views as organisations
from records.roster import views as rosters

urlpatterns = [
    path("sign-in/", account.login, name="account_login"),
    path("sign-out/", account.logout, name="account_logout"),
    path("disabled/", account.account_inactive, name="account_inactive"),
    path("password/", account.password_change, name="account_change_password"),
    path("link/password/<str:token>/", members.choose_password, name="password_link"),
    path("members/", members.member_list, name="members"),
    path("members/invite/", members.invite, name="member_invite"),
    path("members/<uuid:pk>/", members.edit, name="member"),
    path("members/<uuid:pk>/link/", members.new_link, name="member_link"),
    path("policies/", organisations.policies, name="policies"),
    path("consent-texts/", consent.texts, name="consent_texts"),
    path("audit/", audit.audit_log, name="audit"),
    path("examinees/", examinees.examinee_list, name="examinees"),
    path("examinees/register/", examinees.register, name="examinee_register"),
    path("examinees/<uuid:pk>/details/", examinees.edit, name="examinee_edit"),
    path("examinees/<uuid:pk>/guardians/add/", examinees.add_guardian, name="guardian_add"),
    path("examinees/<uuid:pk>/outside/add/", examinees.add_outside_score, name="outside_add"),
    path("examinees/<uuid:pk>/consent/", consent.history, name="consent_history"),
    path("examinees/<uuid:pk>/consent/take/", consent.take, name="consent_take"),
    path("examinees/<uuid:pk>/consent/withdraw/", consent.withdraw, name="consent_withdraw"),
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
    path("groups/<uuid:pk>/consent/email/", rounds.email, name="consent_email"),
    path("groups/<uuid:pk>/consent/forms/", rounds.print_forms, name="consent_forms"),
    path("groups/<uuid:pk>/consent/returns/", rounds.returns, name="consent_returns"),
    path("consent/", consent_links.enter_code, name="consent_code"),
    path("link/consent/<str:token>/", consent_links.answer, name="consent_link"),
    path("guardians/<uuid:pk>/", examinees.edit_guardian, name="guardian_edit"),
    path("outside/<uuid:pk>/remove/", examinees.remove_outside_score, name="outside_remove"),
    path("consents/<uuid:pk>/scan/", consent.scan, name="consent_scan"),
    path("jobs/<uuid:pk>/", jobs.progress, name="job"),
    path("jobs/<uuid:pk>/again/", jobs.try_again, name="job_again"),
]
