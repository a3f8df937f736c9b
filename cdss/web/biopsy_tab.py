"""PSA biopsy: the risk of significant cancer, and below it the paper's triage."""

from cdss.schema.task import Task
from cdss.tasks.biopsy import BIOPSY_RISK, BIOPSY_TRIAGE
from cdss.web.handlers import heading
from cdss.web.patient_form import PatientForm
from cdss.web.services import Services

_FIRST = ("age", "psa", "volume", "dre", "free_psa_percent", "free_psa", "pirads")


class BiopsyForm(PatientForm):
    def __init__(self, services: Services) -> None:
        super().__init__(services, [BIOPSY_RISK, BIOPSY_TRIAGE], name="biopsy")

    def lay_out_fields(self) -> None:
        rest = [name for name in self.variables if name not in _FIRST]
        heading("Age and PSA are needed; the rest may stay unknown")
        self.add_fields(_FIRST)
        heading("History")
        self.add_fields([name for name in rest if name in BIOPSY_RISK.by_name])
        heading("For the referral rule only")
        self.add_fields([name for name in rest if name not in BIOPSY_RISK.by_name])

    def model_label(self, task: Task) -> str:
        return "Triage model" if task.learns_rule else "Risk model"
