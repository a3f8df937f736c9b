"""The variables that more than one prostate task asks for."""

from cdss.schema.variable import Variable

AGE = Variable(
    name="age",
    label="Age",
    unit="years",
    minimum=18,
    maximum=110,
    step=5,
    required=True,
    aliases=("patient_age", "age_years", "dx_age", "age_at_diagnosis", "age_at_biopsy"),
)
PSA = Variable(
    name="psa",
    label="PSA",
    unit="ng/mL",
    positive=True,
    maximum=10_000,
    required=True,
    aliases=("total_psa", "tpsa", "serum_psa", "preop_psa", "pre_tx_psa", "ipsa"),
)
VOLUME = Variable(
    name="volume",
    label="Prostate volume",
    unit="mL",
    minimum=3,
    maximum=1000,
    hint="Or three diameters: 4.8x3.9x4.5 cm.",
    aliases=("prostate_volume", "gland_volume", "pvol", "pv"),
)
PSA_DENSITY = Variable(
    name="psa_density",
    label="PSA density",
    unit="ng/mL/cc",
    minimum=0,
    maximum=1000,
    aliases=("psad",),
)
DRE = Variable(
    name="dre",
    label="Rectal exam",
    kind="flag",
    levels=("normal", "abnormal"),
    spellings={
        **dict.fromkeys(("negative", "neg", "-", "benign"), "normal"),
        **dict.fromkeys(("positive", "pos", "+", "suspicious"), "abnormal"),
    },
    aliases=("dre_abnormal", "abnormal_dre", "digital_rectal_exam"),
)
FREE_PSA_PERCENT = Variable(
    name="free_psa_percent",
    label="Percent free PSA",
    unit="%",
    minimum=1,
    maximum=100,
    hint="A percentage: 18, not 0.18.",
    aliases=("pct_free_psa", "free_psa_pct", "fpsa_percent"),
)
FREE_PSA = Variable(
    name="free_psa",
    label="Free PSA",
    unit="ng/mL",
    positive=True,
    maximum=10_000,
    at_most="psa",
    predictor=False,
    aliases=("fpsa",),
)
FREE_PSA_RATIO = Variable(
    name="free_psa_ratio",
    label="Free / total PSA",
    minimum=0.01,
    maximum=1,
    hint="A fraction: 0.18, not 18.",
    predictor=False,
    on_form=False,
    aliases=("ratio", "psa_ratio", "f_t_ratio"),
)
FREE_PSA_DERIVATIONS = ("free-percent-from-free-psa", "free-percent-from-ratio")
