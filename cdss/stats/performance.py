"""From outcomes and the risks of unseen patients to a model's performance."""

import numpy as np

from cdss.schema.evidence import HEADLINE_THRESHOLD, THRESHOLDS, Performance
from cdss.stats.calibration import calibration_intercept, calibration_slope, logit
from cdss.stats.discrimination import WeightedAUC, flagged_counts
from cdss.stats.resampling import (
    Counts,
    Flags,
    Floats,
    Groups,
    percentile_estimate,
    resampled_weights,
    unit_weights,
)
from cdss.stats.thresholds import count_cut


def measure(had_event: Flags, risk: Floats, groups: Groups) -> Performance:
    """``risk`` is a vector, or has one row per repeat. ``groups`` numbers the patients from 0."""
    risk = np.atleast_2d(risk)
    n, events, patients = len(had_event), int(had_event.sum()), int(groups.max()) + 1
    area = WeightedAUC(had_event, risk)
    surprise = np.logaddexp(0, np.where(had_event, -1, 1) * logit(risk))
    per_row = np.column_stack(
        [((risk - had_event) ** 2).mean(0), surprise.mean(0), had_event, risk.mean(0), np.ones(n)]
    )

    def figures(weights: Counts) -> Floats:
        squared, surprised, observed, expected, total = (weights @ per_row).T
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.array(
                [area(weights), squared / total, surprised / total, observed / expected]
            )

    draws = np.hstack([figures(weights) for weights in resampled_weights(groups)])
    auc, brier, log_loss, ratio = map(percentile_estimate, figures(unit_weights(n))[:, 0], draws)
    true, false = (c.tolist() for c in flagged_counts(had_event, risk, np.array(THRESHOLDS)))
    at = THRESHOLDS.index(HEADLINE_THRESHOLD)
    cut = count_cut(HEADLINE_THRESHOLD, true[at], false[at], n=n, events=events, patients=patients)
    pooled = (np.tile(had_event, len(risk)), risk.ravel(), np.tile(groups, len(risk)))
    return Performance(
        n=n,
        events=events,
        patients=patients,
        auc=auc,
        brier=brier,
        log_loss=log_loss,
        accuracy=cut.accuracy,
        sensitivity=cut.sensitivity,
        specificity=cut.specificity,
        majority_accuracy=max(events, n - events) / n,
        calibration_slope=calibration_slope(*pooled),
        calibration_intercept=calibration_intercept(*pooled),
        observed_expected=ratio,
        true_positives=tuple(true),
        false_positives=tuple(false),
    )
