"""The two questions before a prostate biopsy."""

from dataclasses import replace

from cdss.schema.task import Limit, Task
from cdss.schema.variable import Variable
from cdss.tasks.prostate_variables import (
    AGE,
    DRE,
    FREE_PSA,
    FREE_PSA_DERIVATIONS,
    FREE_PSA_PERCENT,
    FREE_PSA_RATIO,
    PSA,
    PSA_DENSITY,
    VOLUME,
)

_SHARED_EXAMPLE = {
    "age": "65",
    "psa": "6.2",
    "volume": "42",
    "dre": "normal",
    "free_psa_percent": "17",
}

BIOPSY_RISK = Task(
    name="biopsy-risk",
    title="Risk of significant cancer on biopsy",
    event="grade group 2 or higher on biopsy",
    threshold=0.10,
    default_model="pbcg",
    procedure="biopsies",
    cases="significant cancers",
    caution="For a man without known prostate cancer who is being considered for biopsy.",
    variables=(
        AGE,
        PSA,
        VOLUME,
        DRE,
        Variable(
            name="prior_negative_biopsy",
            label="Earlier negative biopsy",
            kind="flag",
            aliases=("previous_negative_biopsy",),
        ),
        Variable(
            name="family_history",
            label="Prostate cancer in father, brother or son",
            kind="flag",
            aliases=("fam_hx",),
        ),
        Variable(
            name="family_history_second_degree",
            label="Prostate cancer in a second-degree relative",
            kind="flag",
        ),
        Variable(
            name="family_history_breast",
            label="Breast cancer in a first-degree relative",
            kind="flag",
        ),
        Variable(name="african_ancestry", label="African ancestry", kind="flag"),
        Variable(name="hispanic", label="Hispanic ethnicity", kind="flag"),
        Variable(
            name="five_ari",
            label="Takes a 5-alpha-reductase inhibitor",
            kind="flag",
            hint="Enter the PSA as measured, not doubled.",
            aliases=("5ari",),
        ),
        Variable(name="prior_psa_test", label="Earlier PSA test", kind="flag"),
        FREE_PSA_PERCENT,
        FREE_PSA,
        FREE_PSA_RATIO,
        Variable(
            name="pirads",
            label="PI-RADS",
            kind="pirads",
            minimum=1,
            maximum=5,
            whole=True,
            step=1,
            hint="Of several lesions, such as 4,2, the highest counts.",
            aliases=("lesion_pirads", "pirads_score", "max_pirads"),
        ),
    ),
    derivations=FREE_PSA_DERIVATIONS,
    example={
        **_SHARED_EXAMPLE,
        "prior_negative_biopsy": "no",
        "family_history": "no",
        "african_ancestry": "no",
    },
)

BIOPSY_TRIAGE = Task(
    name="biopsy-triage",
    title="Referral rule of Morakis and Adamopoulos",
    event="the referral rule is met",
    default_model="forest",
    learns_rule=True,
    caution="This is the chance of meeting a rule, not a cancer risk, and it is never advice "
    "against a biopsy.",
    variables=(
        AGE,
        PSA,
        replace(PSA_DENSITY, required=True),
        Variable(
            name="psa_velocity",
            label="PSA velocity",
            unit="ng/mL/year",
            minimum=-1000,
            maximum=1000,
            required=True,
            hint="The absolute change per year, not a percentage.",
            aliases=("psav",),
        ),
        replace(FREE_PSA_PERCENT, required=True),
        replace(DRE, required=True),
        replace(VOLUME, predictor=False),
        FREE_PSA,
        FREE_PSA_RATIO,
        replace(
            PSA,
            name="previous_psa",
            label="Previous PSA",
            required=False,
            predictor=False,
            aliases=(),
        ),
        Variable(
            name="months_since_previous_psa",
            label="Time since previous PSA",
            unit="months",
            minimum=1,
            maximum=240,
            predictor=False,
        ),
    ),
    derivations=("density-from-volume", *FREE_PSA_DERIVATIONS, "velocity-from-previous-psa"),
    limits=(Limit("age", 35, 70), Limit("psa", high=10)),
    example={**_SHARED_EXAMPLE, "previous_psa": "5.4", "months_since_previous_psa": "12"},
)
