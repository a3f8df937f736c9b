"""The leaderboard, the full model and the TRIPOD+AI items of a training run."""

from collections.abc import Mapping

from cdss.modelling.fit import Fit
from cdss.modelling.folds import INNER_FOLDS, OUTER_FOLDS
from cdss.modelling.updating import updated_equation
from cdss.reports.document import Grid, Section, Text
from cdss.reports.evaluation import performance_blocks
from cdss.reports.wording import figure, threshold_percent
from cdss.schema.audit import Audit
from cdss.stats.leaderboard import Leaderboard

UPDATE_TITLE = "The updated equation"

_OPEN_QUESTIONS = {
    "Aims": "Which decision is the model for, in whom, and who will use it?",
    "Data sources": "Where and when were the patients seen, and how were they sampled?",
    "Eligibility": "Who was included or excluded, and what treatment did they get?",
    "Definitions": "How and when were the outcome and each predictor measured, and by whom? "
    "Was either assessed blind to the other?",
    "Ethics": "Who approved the study, and how was consent handled? Who funded it?",
    "Discussion": "What are the limits, who might the model treat unfairly, and what validation "
    "elsewhere must come before use?",
}


def verdict(board: Leaderboard) -> list[Text]:
    """What the leaderboard shows, once the choice of the winner is paid for."""
    best = board.candidates[0]
    expected = board.corrected or best.auc
    lines = [Text(f"Best: {best.label}, with AUC {figure(best.auc)}.")]
    if board.corrected:
        lines.append(
            Text(
                f"Picking the best of {len(board.candidates)} flatters it. Corrected for that, "
                f"expect AUC {figure(board.corrected)}."
            )
        )
    if not expected.low > 0.5:
        lines.append(Text("No model is clearly better than chance.", warning=True))
    for baseline, lead in board.leads.items():
        beaten = lead.low > 0
        claim = "The best model beats" if beaten else "Nothing clearly beats"
        difference = f"the difference in AUC, on the same rows, is {figure(lead, signed=True)}"
        lines.append(Text(f"{claim} {baseline}: {difference}.", warning=not beaten))
    return lines


def leaderboard_section(board: Leaderboard) -> Section:
    return Section("Leaderboard", [*verdict(board), *performance_blocks(board.entries)])


def recipe_section(fit: Fit, model_id: str, versions: Mapping[str, str]) -> Section:
    """Enough to rebuild the best model."""
    recipe = fit.recipe
    settings = fit.pipelines.final.scorer.estimator.get_params(deep=False)
    rows = [
        ("Id", model_id),
        ("Algorithm", recipe.algorithm),
        ("Settings", ", ".join(f"{name}={value!r}" for name, value in settings.items())),
        ("Predictors", "; ".join(fit.task[name].label for name in fit.cohort.names)),
        ("Random state", str(recipe.random_state)),
        ("Software", ", ".join(f"{name} {number}" for name, number in versions.items())),
    ]
    return Section("The best model", [Grid(("Item", "Value"), rows)], appendix=True)


def update_section(fit: Fit, n_rows: int) -> Section:
    """The equation that ``update`` made of a published one."""
    first, *terms = str(updated_equation(fit)).splitlines()
    left_out = (
        f"{n_rows - fit.performance.n:,} of {n_rows:,} rows lie outside the published equation's "
        "range or lack a value that it needs. They were left out, and the model keeps that range. "
        "Every candidate's figures in the leaderboard are for the remaining rows."
    )
    equation = Grid((first,), [(term.strip(),) for term in terms])
    return Section(UPDATE_TITLE, [equation, Text(left_out)])


def tripod_section(fit: Fit, audit: Audit, *, updated: bool) -> Section:
    """The items that the software can supply, and the author's as open questions."""
    recipe, task, size = fit.recipe, fit.task, audit.sample_size
    rebalanced = f"'{recipe.rebalance}' within each training fold; risks recalibrated on real rows."
    supplied = {
        "7 Data preparation": "One parser read every cell; the Audit gives each column's role. "
        "Scaling, coding of categories and any selection were learned inside each fold.",
        "10 Sample size": f"{audit.patients:,} patients, against Riley's minimum of "
        f"{size.needed:,} for {size.parameters} parameters.",
        "11 Missing data": f"{sum(audit.gaps.values()):,} predictor values were unknown. Each was "
        "predicted linearly from the row's known values within each fold, unless the algorithm "
        "takes gaps as they are. Rows with no outcome were left out.",
        "12 Methods and measures": f"Stratified {OUTER_FOLDS}-fold cross-validation, grouped by "
        f"patient and shared by all models (repeats: {recipe.repeats}). Scores became risks by a "
        f"sigmoid fitted on {INNER_FOLDS} inner folds, where the algorithm needs one. Intervals "
        "come from 1,000 resamples of patients; from Wilson's formula for shares; and from Wald's, "
        "clustered by patient, for slope and intercept. The winner's AUC is corrected by BBC-CV.",
        "13 Class imbalance": "Not corrected." if recipe.rebalance == "none" else rebalanced,
        "15 Output and thresholds": f"The probability of: {task.event}. The starting threshold is "
        f"{threshold_percent(task.threshold)}, which is not a guideline.",
        "20 Participants": "See Audit for the flow, and Participants for their characteristics.",
        "21 Counts": f"{audit.n:,} rows and {audit.events:,} events.",
        "22 Full model": "See The best model. Its folder holds its recipe and training table.",
        "23 Performance": "See Leaderboard and Subgroups.",
        "24 Updating": "A published equation was updated: see The updated equation."
        if updated
        else "No model was updated.",
        "27a Poor or missing input": "An unreadable or implausible value is refused. A required "
        "value must be given; up to a third of the inputs may be unknown. A value beyond the "
        "training rows is marked as extrapolated.",
    }
    return Section(
        "TRIPOD+AI",
        [
            Text(
                "These are the items of TRIPOD+AI (BMJ 2024) that software can supply. They do not "
                "make a study compliant."
            ),
            Grid(("Item", "This run"), list(supplied.items())),
            Grid(("Topic", "Question"), list(_OPEN_QUESTIONS.items()), "Open: for the author"),
        ],
        appendix=True,
    )
