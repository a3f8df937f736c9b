"""Comparing models that were scored on the same patients."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cdss.schema.estimate import Estimate
from cdss.stats.discrimination import WeightedAUC
from cdss.stats.resampling import (
    Counts,
    Flags,
    Floats,
    Groups,
    percentile_estimate,
    resampled_weights,
    unit_weights,
)


def auc_gains(
    had_event: Flags, risk: Floats, rivals: Sequence[Floats], groups: Groups
) -> list[Estimate]:
    """The AUC of ``risk`` minus each rival's, on shared resamples."""
    own, others = WeightedAUC(had_event, risk), [WeightedAUC(had_event, r) for r in rivals]

    def gains(weights: Counts) -> Floats:
        return own(weights) - np.array([other(weights) for other in others])

    draws = np.hstack([gains(weights) for weights in resampled_weights(groups)])
    return list(map(percentile_estimate, gains(unit_weights(len(groups)))[:, 0], draws))


def corrected_winner(
    had_event: Flags, risks: Sequence[Floats], groups: Groups, *, rival: Floats | None = None
) -> Estimate:
    """The AUC to expect from picking the best of several models, or its lead over ``rival``.

    Each resample picks its own winner, which is scored on the patients left out (BBC-CV;
    Tsamardinos et al., Mach Learn 2018).
    """
    areas = [WeightedAUC(had_event, risk) for risk in risks]
    rival_area = None if rival is None else WeightedAUC(had_event, rival)
    blocks = []
    for weights in resampled_weights(groups):
        left_out = (weights == 0).astype(weights.dtype)
        winners = np.argmax([area(weights) for area in areas], axis=0)
        scores = np.empty(len(weights))
        for winner in np.unique(winners):
            scores[winners == winner] = areas[winner](left_out[winners == winner])
        blocks.append(scores - rival_area(left_out) if rival_area else scores)
    draws = np.concatenate(blocks)
    estimate = percentile_estimate(float(np.nanmean(draws)), draws)
    return replace(estimate, method="bootstrap bias correction")
