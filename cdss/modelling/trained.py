"""A trained algorithm as a model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np

from cdss.algorithms.catalogue import ALGORITHMS
from cdss.modelling.familiarity import Familiarity
from cdss.modelling.fit import Fit
from cdss.modelling.folds import OUTER_FOLDS
from cdss.modelling.inspection import estimator_findings, selected_inputs
from cdss.modelling.model import Model, one_digit
from cdss.modelling.updating import EquationEncoder
from cdss.schema.evidence import Evidence
from cdss.schema.findings import Finding, UnknownSpan
from cdss.schema.patients import Patients, rows_of
from cdss.schema.prediction import EXTRAPOLATED
from cdss.stats.performance import measure
from cdss.stats.resampling import Flags, Floats

UNFAMILIAR = (
    "Unusual combination: each value is in range, but together they are unlike the patients that "
    "this model was trained on. Check them; its accuracy may not hold."
)
_EXTRAPOLATED = (
    f"{EXTRAPOLATED} {{}} lies beyond the patients that this model was trained on, so its "
    "accuracy may not hold."
)
_SYNTHETIC = "This model was trained on synthetic patients. It gives no cancer risk."
_MASKED_VALIDATION_ROWS = 2000
_DONOR_ROWS = 200
_FAMILIAR_ROWS = 2000


class TrainedModel(Model):
    """It answers with up to a third of its inputs unknown, and is then validated that way."""

    def __init__(self, model_id: str, fit: Fit) -> None:
        self.id, self.fit, self.task = model_id, fit, fit.task
        self.key = fit.recipe.algorithm
        self.inputs = fit.cohort.names
        encoder = fit.pipelines.final.scorer.encoder
        self._base = encoder.base if isinstance(encoder, EquationEncoder) else None
        needed = self._base.required if self._base else ()
        self.required = tuple(n for n in self.inputs if self.task[n].required or n in needed)
        self.limits = self._base.limits if self._base else ()
        self.label = f"Updated {self._base.label}" if self._base else ALGORITHMS[self.key].label
        self._selected = selected_inputs(fit)
        self._is_selected = np.isin(self.inputs, self._selected)
        self.most_unknown = len(self.inputs) // 3
        self._masked_evidence = lru_cache(maxsize=64)(self._validate_masked)

    @cached_property
    def evidence(self) -> Evidence:
        cohort, performance = self.fit.cohort, self.fit.performance
        start = f", starting from {self._base.label}" if self._base else ""
        return Evidence(
            built_on=f"{performance.n:,} {cohort.source}{start}",
            validated_on=f"the same {performance.n:,} in {OUTER_FOLDS}-fold cross-validation, "
            "each scored by a model that never saw that patient",
            performance=performance,
            citation=cohort.citation,
            synthetic=cohort.synthetic,
        )

    def risk(self, patients: Patients) -> Floats:
        return self.fit.pipelines.final.risk(self._values(patients))

    def evidence_for(self, patient: Patients) -> Evidence:
        unknown = self._unknown(self._values(patient))
        return self._masked_evidence(unknown) if unknown else self.evidence

    def interval(self, patient: Patients) -> tuple[float, float] | None:
        if (refits := self.fit.pipelines.refits) is None:
            return None
        low, high = refits.interval(self._values(patient))
        return float(low[0]), float(high[0])

    def inputs_used(self, patient: Patients) -> tuple[str, ...]:
        # A gap is filled from all the other values, selected or not.
        if (
            self._selected == self.inputs
            or np.isnan(self._values(patient)[0, self._is_selected]).any()
        ):
            return self.inputs
        return self._selected

    def findings(self, patient: Patients) -> Sequence[Finding]:
        values = self._values(patient)
        found = estimator_findings(self.fit, values)
        if unknown := self._unknown(values):
            donors = self.fit.cohort.values[self.fit.sample(_DONOR_ROWS)]
            completed = np.vstack([values, np.where(np.isnan(values), donors, values)])
            risks = self.fit.pipelines.final.risk(completed)
            labels = tuple(self.task[name].label for name in unknown)
            found.insert(0, UnknownSpan(labels, float(risks.min()), float(risks.max())))
        return found

    def notes(self, patient: Patients) -> Sequence[str]:
        values = self._values(patient)
        beyond = [self.inputs[position] for position in rows_of(self._beyond(values)[0])]
        shown = "; ".join(
            f"{self.task[n].label} {self.task[n].show(patient[n][0])}" for n in beyond
        )
        notes = [_EXTRAPOLATED.format(shown)] if beyond else []
        if not beyond and self._unfamiliar(values)[0]:
            notes.append(UNFAMILIAR)
        if coarse := [self.task[name] for name in self.inputs if self.task[name].stands_in_for]:
            bands = " and ".join(f"{v.label} ({', '.join(v.levels)})" for v in coarse)
            notes.append(f"This model sees {bands}, and no finer.")
        return [*notes, _SYNTHETIC] if self.fit.cohort.synthetic else notes

    def warnings(self, patients: Patients) -> Mapping[str, Flags]:
        values = self._values(patients)
        beyond = np.count_nonzero(self._beyond(values), axis=1) > 0
        return {
            _EXTRAPOLATED.format("a value"): beyond,
            UNFAMILIAR: self._unfamiliar(values) & ~beyond,
            "Some inputs are unknown.": np.count_nonzero(np.isnan(values), axis=1) > 0,
            _SYNTHETIC: np.full(len(values), self.fit.cohort.synthetic),
        }

    def alternatives(self, name: str, value: float) -> Sequence[float]:
        """A number is never tried farther from the training rows than the patient's own."""
        tried, seen = super().alternatives(name, value), self._seen[name]
        if self.task[name].levels or not seen.size:
            return tried
        within = np.clip(tried, min(seen[0], value), max(seen[-1], value)).tolist()
        return [new for new in within if new != value]

    def _beyond(self, values: Floats) -> Flags:
        """Which values lie outside the training rows' range, or are a level that none has."""
        low, high, unseen_levels = self._extent
        beyond = (values < low) | (values > high)
        for position, level in unseen_levels:
            beyond[:, position] |= values[:, position] == level
        return beyond

    def _unfamiliar(self, values: Floats) -> Flags:
        return self._familiarity.unfamiliar(values[:, self._is_selected])

    def _usual_step(self, name: str, value: float) -> float:
        return self._steps[name]

    @cached_property
    def _familiarity(self) -> Familiarity:
        known = self.fit.cohort.take(self.fit.sample(_FAMILIAR_ROWS))
        values = known.values[:, self._is_selected]
        categories = [i for i, name in enumerate(self._selected) if self.task[name].levels]
        return Familiarity(replace(known, names=self._selected, values=values), categories)

    @cached_property
    def _seen(self) -> Mapping[str, Floats]:
        """The distinct known training values of each input, in order."""
        return {n: np.unique(v[~np.isnan(v)]) for n, v in self.fit.cohort.patients.items()}

    @cached_property
    def _extent(self) -> tuple[Floats, Floats, list[tuple[int, int]]]:
        """Each input's lowest and highest training value, and the levels that never occur."""
        ends = [
            (seen[0], seen[-1]) if seen.size else (np.inf, -np.inf) for seen in self._seen.values()
        ]
        unseen_levels = [
            (position, level)
            for position, name in enumerate(self.inputs)
            for level in range(len(self.task[name].levels))
            if level not in self._seen[name]
        ]
        low, high = np.transpose(ends)
        return low, high, unseen_levels

    @cached_property
    def _steps(self) -> Mapping[str, float]:
        """Half a standard deviation, in whole numbers where the training values are."""
        steps = {}
        for name, values in self.fit.cohort.patients.items():
            step = one_digit(float(np.nanstd(values)) / 2) if self._seen[name].size else 0.0
            steps[name] = step if (self._seen[name] % 1).any() else max(1.0, step)
        return steps

    def _unknown(self, values: Floats) -> tuple[str, ...]:
        return tuple(compress(self.inputs, np.isnan(values[0]).tolist()))

    def _validate_masked(self, unknown: tuple[str, ...]) -> Evidence:
        rows = self.fit.sample(_MASKED_VALIDATION_ROWS)
        tested = self.fit.cohort.take(rows)
        masked = np.where(np.isin(self.inputs, unknown), np.nan, tested.values)
        labels = "; ".join(self.task[name].label for name in unknown)
        return replace(
            self.evidence,
            validated_on=f"{len(rows):,} of them, each scored by a model that never saw that "
            f"patient, with the same values hidden as are unknown here ({labels})",
            performance=measure(tested.outcome, self.fit.unseen_risk(rows, masked), tested.groups),
        )
