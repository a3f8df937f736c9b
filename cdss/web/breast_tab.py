"""Breast: cytology scores, nucleus measurements and a mammographic mass."""

import gradio as gr

from cdss.tasks.breast import (
    BREAST_CYTOLOGY,
    BREAST_MAMMOGRAM,
    BREAST_NUCLEI,
    NUCLEUS_MEASURES,
    NUCLEUS_SUMMARIES,
)
from cdss.web.patient_form import NEVER_REMEMBERED, PatientForm
from cdss.web.services import Services
from cdss.workflows.forms import PASTED_ROW


class NucleiForm(PatientForm):
    def lay_out_fields(self) -> None:
        self.fields[PASTED_ROW] = gr.Textbox(
            label="Paste a row of 30 values",
            info="Ten means, ten standard errors, ten worst values, in the grid's order from the "
            "top and in the Wisconsin image units. Or fill in the grid.",
            max_length=2000,
            interactive=True,
            html_attributes=NEVER_REMEMBERED,
            elem_id=f"{self.name}-{PASTED_ROW}",
        )
        grid = [f"{name}_{summary}" for name in NUCLEUS_MEASURES for summary in NUCLEUS_SUMMARIES]
        self.add_fields(grid, classes="fields three")


def breast_forms(services: Services) -> list[PatientForm]:
    with gr.Tabs():
        with gr.Tab("Cytology"):
            cytology = PatientForm(services, [BREAST_CYTOLOGY], name="cytology")
        with gr.Tab("Nuclei"):
            nuclei = NucleiForm(services, [BREAST_NUCLEI], name="nuclei")
        with gr.Tab("Mammogram"):
            mammogram = PatientForm(services, [BREAST_MAMMOGRAM], name="mammogram")
    return [cytology, nuclei, mammogram]
