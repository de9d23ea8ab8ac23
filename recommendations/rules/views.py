from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from recommendations.engine import KINDS, advise, kind_names
from recommendations.engine.advice import MOST_ITEMS, matches
from recommendations.rules import services
from recommendations.rules.book import Entry, rule_book
from recommendations.rules.conditions import sentence_for
from recommendations.rules.finding import FilterForm
from recommendations.rules.forms import (
    PRIORITIES,
    ConditionForm,
    NoteForm,
    OwnRuleForm,
    WordingForm,
)
from recommendations.rules.models import RuleChange
from recommendations.rules.trying import PersonForm
from records.pages.access import MemberRequest, action, page
from records.pages.forms import FormPage

FORM_PAGE = "recommendations/rules/form.html"
NOW_IN_DRAFTS = "Drafts follow this at once. Signed reports do not change."
HISTORY_SHOWN = 20


@page("rules.read")
def rules(request: MemberRequest) -> HttpResponse:
    form, book = FilterForm(request.GET), rule_book()
    found = sorted(form.among(book.values()), key=lambda entry: entry.built_in is not None)
    language = form.chosen("language") or "en"
    rows = [(entry, entry.rule.wording(language), sentence_for(entry.rule.when)) for entry in found]
    context = {
        "form": form,
        "found": len(found),
        "total": len(book),
        "lacking": sum(entry.is_on and entry.lacks_spanish for entry in book.values()),
        "parts": [
            (heading, [row for row in rows if row[0].rule.kind == kind])
            for kind, heading in KINDS.items()
        ],
    }
    return render(request, "recommendations/rules/list.html", context)


@page("rules.read")
def rule(request: MemberRequest, rule_id: str) -> HttpResponse:
    entry = _entry(rule_id)
    changes = RuleChange.objects.filter(rule=rule_id).select_related("member")
    context = {
        "entry": entry,
        "rule": entry.rule,
        "kind": KINDS[entry.rule.kind],
        "importance": "" if entry.built_in else PRIORITIES.get(entry.rule.priority),
        "sentence": sentence_for(entry.rule.when),
        "english": entry.rule.wording("en"),
        "spanish": entry.rule.wording("es"),
        "changes": changes.order_by("-created_at")[:HISTORY_SHOWN],
    }
    return render(request, "recommendations/rules/rule.html", context)


@page("rules.edit", form=True)
def add(request: MemberRequest) -> HttpResponse:
    model = _entry(request.GET["like"]).rule if "like" in request.GET else None
    form = OwnRuleForm(request.POST or None, model)
    lead = "The rule that you copied stays on until you switch it off." if model else ""

    def submit(_: dict[str, Any]) -> HttpResponse:
        return redirect("rule", services.add_rule(form.rule_fields(), by=request.user).id)

    shown = FormPage(
        "Add a rule", "Add the rule", lead, f"Added. {NOW_IN_DRAFTS}", "rules", FORM_PAGE
    )
    return shown.respond(request, form, submit)


@page("rules.edit", form=True)
def edit(request: MemberRequest, rule_id: str) -> HttpResponse:
    entry = _entry(rule_id)
    kind = NoteForm if entry.rule.required else WordingForm if entry.built_in else OwnRuleForm
    form = kind(request.POST or None, entry.rule, entry.version)
    return FormPage(
        entry.rule.title,
        "Save the rule",
        done=f"Saved. {NOW_IN_DRAFTS}",
        back=reverse("rule", args=[rule_id]),
        template=FORM_PAGE,
    ).respond(
        request,
        form,
        lambda values: services.edit_rule(
            rule_id, form.rule_fields(), by=request.user, version=values["version"]
        ),
        context={"rule": entry.rule, "sentence": sentence_for(entry.rule.when)},
    )


@page("rules.edit")
def condition(request: MemberRequest) -> HttpResponse:
    """The sentence for a condition that is still being chosen."""
    form = ConditionForm(request.GET)
    faults = [fault for errors in form.errors.values() for fault in errors]
    context = (
        {"faults": faults} if faults else {"sentence": sentence_for(form.cleaned_data["when"])}
    )
    return render(request, "recommendations/rules/sentence.html", context)


@action("rules.edit")
def switch(request: MemberRequest, rule_id: str, on: bool) -> HttpResponse:
    services.switch_rule(_entry(rule_id).rule.id, on=on, by=request.user)
    messages.success(request, f"Switched {'on' if on else 'off'}. {NOW_IN_DRAFTS}")
    return redirect("rule", rule_id)


@action("rules.edit")
def restore(request: MemberRequest, rule_id: str) -> HttpResponse:
    services.restore_rule(_entry(rule_id).rule.id, by=request.user)
    messages.success(request, "The built-in words are back. Yours are kept in the history below.")
    return redirect("rule", rule_id)


@action("rules.edit")
def remove(request: MemberRequest, rule_id: str) -> HttpResponse:
    services.remove_rule(_entry(rule_id).rule.id, by=request.user)
    messages.success(request, f"Removed. {NOW_IN_DRAFTS}")
    return redirect("rules")


@page("rules.read", form=True)
def try_rules(request: MemberRequest) -> HttpResponse:
    """Posted, so that a real person's profile that is typed here reaches no URL or log."""
    form = PersonForm(request.POST)
    context: dict[str, Any] = {"form": form, "most": MOST_ITEMS}
    if form.is_valid():
        findings, language = form.findings(), form.cleaned_data["language"]
        in_force, kinds = services.rules_in_force(), kind_names(language)
        advice = advise(findings, in_force, language)
        given = {item.rule for item in advice}
        context |= {
            "language": language,
            "person": findings.context,
            "advice": [(item, kinds[item.kind]) for item in advice],
            "left_out": [each for each, _ in matches(findings, in_force) if each.id not in given],
        }
    return render(request, "recommendations/rules/try.html", context)


def _entry(rule_id: str) -> Entry:
    if entry := rule_book().get(rule_id):
        return entry
    raise Http404
