"""One patient's result in words, for the page, the terminal and the note."""

from dataclasses import dataclass

from cdss.reports.document import Block, Grid, Section, Text
from cdss.reports.findings import finding_section
from cdss.reports.wording import (
    count_in_100,
    figure,
    in_100,
    risk_percent,
    sentence,
    share,
    threshold_percent,
    unbroken,
)
from cdss.schema.evidence import HEADLINE_THRESHOLD, Cut, Evidence
from cdss.schema.findings import RuleFlags
from cdss.schema.prediction import Comparison, Prediction, WhatIf
from cdss.version import __version__

DISCLAIMER = "cdss supports a physician's decision. It is not a certified medical device."
_MOST_WHAT_IFS = 8


@dataclass(frozen=True)
class WordedResult:
    """``headline`` is the large figure. ``dots`` fills an icon array, which only a risk gets."""

    title: str
    headline: str
    meaning: str
    dots: float | None
    verdict: str
    lead: list[Text]
    findings: list[Section]
    accuracy: Section
    inputs: Section
    what_ifs: Section
    source: str


def word_result(result: Prediction) -> WordedResult:
    task, synthetic = result.task, result.evidence.synthetic
    percent = risk_percent(result.risk, near=result.threshold)
    if task.learns_rule:
        headline, meaning = (
            sentence(result.prediction),
            f"Probability that {task.event}: {percent}.",
        )
    elif synthetic:
        headline, meaning = percent, f"An exercise on synthetic patients, for: {task.event}."
    else:
        headline = percent
        meaning = f"{sentence(in_100(result.risk))} patients like this one: {task.event}."
    return WordedResult(
        title="Output of a model trained on synthetic data"
        if synthetic and not task.learns_rule
        else task.title,
        headline=headline,
        meaning=meaning,
        dots=None if task.learns_rule or synthetic else 100 * result.risk,
        verdict=_verdict(result),
        lead=[
            *_cost(result),
            *_disagreement(result),
            *(Text(n, n != task.caution) for n in result.notes),
        ],
        findings=[finding_section(task, finding) for finding in result.findings],
        accuracy=Section("How accurate it is", evidence_blocks(result.evidence, result.cut)),
        inputs=_inputs(result),
        what_ifs=_what_ifs(result),
        source=f"{result.model_label} ({result.model}), cdss {__version__}. "
        f"{result.evidence.citation}".strip(),
    )


def _verdict(result: Prediction) -> str:
    side = "At or above" if result.risk >= result.threshold else "Below"
    verdict = f"{side} the {threshold_percent(result.threshold)} threshold"
    if result.interval is None:
        return f"{verdict}."
    low, high = map(risk_percent, result.interval)
    span = f"95% interval for this patient: {low if low == high else f'{low} to {high}'}."
    return f"{verdict}{', but too close to call' * result.too_close_to_call}. {span}"


def _cost(result: Prediction) -> list[Text]:
    task, cut = result.task, result.cut
    if cut is None or task.learns_rule or result.evidence.synthetic:
        return []
    below = count_in_100(cut.below_per_100)
    effect = f"avoids {below} {task.procedure}" if task.procedure else f"leaves {below} below it"
    return [
        Text(
            f"Per 100 patients like those it was tested on, this threshold {effect} and misses "
            f"{count_in_100(cut.missed_per_100)} of their {count_in_100(cut.events_per_100)} "
            f"{task.cases}."
        )
    ]


def _disagreement(result: Prediction) -> list[Text]:
    return [
        Text(
            f"The model and the rule disagree: by his flags this man "
            f"{'meets' if finding.met else 'does not meet'} the rule. The model only imitates it.",
            warning=True,
        )
        for finding in result.findings
        if isinstance(finding, RuleFlags) and finding.met != (result.risk >= result.threshold)
    ]


def evidence_blocks(evidence: Evidence, cut: Cut | None = None) -> list[Block]:
    """A model's accuracy at the headline threshold, and at ``cut`` if that is another."""
    p = evidence.performance
    columns = {HEADLINE_THRESHOLD: p, **({cut.threshold: cut} if cut else {})}
    rows = [
        (sentence(name), *(share(getattr(figures, name)) for figures in columns.values()))
        for name in ("accuracy", "sensitivity", "specificity")
    ]
    header = ("With 95% interval", *(f"At a {threshold_percent(t)} threshold" for t in columns))
    published = f" Published: {evidence.published}." if evidence.published else ""
    return [
        Grid(header, rows),
        Text(
            f"AUC {figure(p.auc)}. Always guessing the commoner outcome would be "
            f"{p.majority_accuracy:.1%} accurate."
        ),
        Text(f"Built on {evidence.built_on}.{published}"),
        Text(f"Tested on {evidence.validated_on} (n = {p.n:,}, with {p.events:,} events)."),
    ]


def _inputs(result: Prediction) -> Section:
    task = result.task

    def listed(names: list[str]) -> str:
        return "; ".join(
            f"{task[name].label}: {task[name].show(result.values[name])}" for name in names
        )

    given = [name for name in result.values if name not in (*result.derived, *result.not_used)]
    groups = {
        "Given": listed(given),
        "Derived": listed(list(result.derived)),
        "Unknown": "; ".join(task[name].label for name in result.unknown),
        "Not used": listed(list(result.not_used)),
    }
    blocks = [Text(f"{name} – {text}.") for name, text in groups.items() if text]
    return Section("Inputs as understood", blocks)


def _what_ifs(result: Prediction) -> Section:
    changes: dict[str, list[WhatIf]] = {}
    for change in result.what_ifs:
        changes.setdefault(change.variable, []).append(change)
    order = sorted(changes, key=lambda name: -max(abs(c.risk - result.risk) for c in changes[name]))
    rows = []
    for name in order[:_MOST_WHAT_IFS]:
        variable = result.task[name]
        now = variable.show(result.values[name]) if name in result.values else "unknown"
        tried = (f"{variable.show(c.value)} → {risk_percent(c.risk)}" for c in changes[name][:8])
        rows.append((variable.label, now, "; ".join(map(unbroken, tried))))
    note = "One input changes while the others are held. These are what-ifs, not causes."
    return Section(
        "What moves this result", [Grid(("Input", "Now", "If instead"), rows), Text(note)]
    )


def rule_against_risk(triage: Prediction, risk: Prediction | None) -> Section | None:
    """A warning where missing the referral rule could be taken for a low risk."""
    if triage.risk >= triage.threshold:
        return None
    if risk is None:
        text = "The referral rule below is not met. That says nothing of this man's risk of cancer."
    elif risk.risk >= risk.threshold:
        text = (
            f"This man misses the referral rule below, yet his {risk.model_label} risk is "
            f"{risk_percent(risk.risk, near=risk.threshold)}. "
            "The rule is no reason against a biopsy."
        )
    else:
        return None
    return Section("", [Text(text, warning=True)])


def comparison_section(comparison: Comparison) -> Section:
    """The other models' results, with any disagreement said first."""
    answers = comparison.answers
    above = sum(answer.risk >= answer.threshold for answer in answers)
    blocks: list[Block] = []
    if len(answers) > 1:
        risks = [answer.risk for answer in answers]
        span = f"They range from {risk_percent(min(risks))} to {risk_percent(max(risks))}."
        split = 0 < above < len(answers)
        summary = (
            f"The models disagree: {above} of {len(answers)} are at or above the threshold."
            if split
            else f"All {len(answers)} models are on the same side of the threshold."
        )
        blocks.append(Text(f"{summary} {span}", warning=split))
    rows = [
        (
            answer.model_label,
            risk_percent(answer.risk, near=answer.threshold),
            answer.prediction + ", extrapolated" * answer.is_extrapolated,
            figure(answer.performance.auc, 2),
        )
        for answer in answers
    ]
    rows += [(label, "none", reason, "") for label, reason in comparison.silent.items()]
    blocks.append(Grid(("Model", "Result", "Prediction", "AUC"), rows))
    blocks += [Text(note) for note in comparison.notes]
    return Section("All models", blocks)


def result_sections(result: Prediction) -> list[Section]:
    """The whole result, for a terminal."""
    worded = word_result(result)
    summary = [Text(worded.meaning), Text(worded.verdict), *worded.lead]
    return [
        Section(f"{worded.title}: {worded.headline}", summary),
        *worded.findings,
        *(worded.accuracy, worded.inputs, worded.what_ifs),
        Section("", [Text(worded.source), Text(DISCLAIMER)]),
    ]


def note_text(worded: WordedResult) -> str:
    """The result as plain text for a patient's record."""
    lines = [f"{worded.title}: {worded.headline}", worded.meaning, worded.verdict]
    lines += [text.text for text in worded.lead]
    for section in (*worded.findings, worded.inputs, worded.accuracy):
        lines += ["", f"{section.title}:"]
        for block in section.blocks:
            if isinstance(block, Text):
                lines.append(block.text)
            elif isinstance(block, Grid):
                lines += [" | ".join(row) for row in (block.header, *block.rows)]
    return "\n".join([*lines, "", worded.source, DISCLAIMER])
