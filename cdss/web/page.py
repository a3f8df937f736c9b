"""The one page, with its tabs."""

from html import escape

import gradio as gr

from cdss.reports.result import DISCLAIMER
from cdss.web.access import Visitor
from cdss.web.biopsy_tab import BiopsyForm
from cdss.web.breast_tab import breast_forms
from cdss.web.factors_tab import factors_tab
from cdss.web.handlers import Values, html, message_box, on, text_html
from cdss.web.models_tab import ModelsTab
from cdss.web.patient_form import PatientForm
from cdss.web.questions_tab import QuestionsTab
from cdss.web.retrain_tab import RetrainTab
from cdss.web.services import Services
from cdss.web.staging_tab import StagingForm

_NO_PROMOTION = "none"


def build_page(services: Services) -> gr.Blocks:
    with gr.Blocks(title="cdss", analytics_enabled=False) as page:
        masthead = html(_masthead())
        status = message_box()
        forms: list[PatientForm] = []
        with gr.Tabs() as tabs:
            with gr.Tab("PSA biopsy", id="biopsy"):
                forms.append(BiopsyForm(services))
            with gr.Tab("Prostate staging", id="staging"):
                forms.append(StagingForm(services))
            with gr.Tab("Breast", id="breast"):
                forms += breast_forms(services)
            questions = QuestionsTab(services)
            retrain = RetrainTab(services, tabs)
            factors = factors_tab(services, retrain.receive)
            models = ModelsTab(services)
        for_researchers = [retrain.tab, factors, models.tab]

        # The promotions that the forms reflect. A page that starts with some must fetch them.
        is_plain = _promotions(services) == _NO_PROMOTION
        shown = gr.Textbox(_NO_PROMOTION * is_plain, visible=False)
        clock = gr.Timer(1, active=False)

        def look(values: Values, visitor: Visitor) -> Values:
            busy, text = services.preparer.is_busy, services.preparer.status()
            return {
                shown: _promotions(services),
                status: text and text_html(text),
                clock: gr.Timer(active=busy),
            }

        # An event costs the browser time for each of its outputs, so the forms have their own.
        moments = [page.load, clock.tick, tabs.select, retrain.promoted.sent, models.changed.sent]
        on(moments, look, [], [shown, status, clock], anyone=True, trigger_mode="always_last")

        def follow_promotions(values: Values, visitor: Visitor) -> Values:
            updates = {part: update for form in forms for part, update in form.refresh().items()}
            return updates | questions.refresh(values)

        refreshed = [*(part for form in forms for part in form.refreshed), *questions.refreshed]
        options: Values = {"anyone": True, "trigger_mode": "always_last"}
        on(shown.change, follow_promotions, [questions.picker], refreshed, **options)

        def greet(values: Values, visitor: Visitor) -> Values:
            offered = {tab: gr.update(visible=visitor.is_researcher) for tab in for_researchers}
            return {**offered, masthead: _masthead(visitor)}

        if services.access.required:
            on(page.load, greet, [], [masthead, *for_researchers], anyone=True)
    return page


def _promotions(services: Services) -> str:
    """A text that changes whenever the models on offer do."""
    promoted = services.store.history().promoted.values()
    return " ".join(event.model for events in promoted for event in events) or _NO_PROMOTION


def _masthead(visitor: Visitor | None = None) -> str:
    sign_out = visitor and (
        f'<form method="post" action="logout">{escape(visitor.name)}, {visitor.role} '
        "<button>Sign out</button></form>"
    )
    return (
        '<div class="cdss masthead"><h1>Cancer decision support</h1>'
        f'<p class="quiet">{DISCLAIMER}</p>{sign_out or ""}</div>'
    )
