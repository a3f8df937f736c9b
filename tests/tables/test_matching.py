import pytest

from cdss.schema.problems import InputError
from cdss.tables.matching import match_columns
from cdss.tables.reading import read_table
from cdss.tasks.catalogue import TASKS


@pytest.fixture
def match(tmp_path):
    def matched(*headings, **chosen):
        path = tmp_path / "table.csv"
        path.write_text(";".join(headings) + "\n" + ";".join("1" * len(headings)))
        return match_columns(TASKS["biopsy-risk"], read_table(path), chosen)

    return matched


@pytest.mark.parametrize(
    ("heading", "variable"),
    [
        ("PatientAge", "age"),
        ("PSA (ng/mL)", "psa"),
        ("Total PSA [µg/L]", "psa"),
        ("Prostate volume (cc)", "volume"),
        ("% free PSA", "free_psa_percent"),
        ("Free PSA (%)", "free_psa_percent"),
        ("Free PSA", "free_psa"),
        ("Free PSA (ng/mL)", "free_psa"),
        ("DRE (0/1)", "dre"),
        ("PI-RADS (1-5)", "pirads"),
        ("DRE (1=normal)", None),
        ("Age at Bx", "age"),
        ("Prostate Vol (cc)", "volume"),
        ("FHx", "family_history"),
        ("Prev neg Bx", "prior_negative_biopsy"),
        ("Prev Bx", None),
    ],
)
def test_headings_find_their_variable(match, heading, variable):
    assert match("x", heading) == ({variable: heading} if variable else {})


def test_a_heading_in_full_beats_one_in_shorthand(match):
    assert match("Vol", "Gland volume") == {"volume": "Gland volume"}


def test_another_unit_is_never_read_silently(match):
    with pytest.raises(InputError, match="says 'months', but age is in years"):
        match("Age (months)", "psa")
    assert match("Age (months)", "psa", age="") == {"psa": "psa"}
    assert match("Age (months)", "Age (years)") == {"age": "Age (years)"}


@pytest.mark.parametrize("other", ["PSA", "psa", "PSA (ng/mL)"])
def test_equal_fits_need_a_choice(match, other):
    with pytest.raises(InputError, match="all fit psa"):
        match("PSA", other)
    assert match("PSA", other, psa="PSA") == {"psa": "PSA"}


def test_a_name_beats_an_alias_and_a_choice_beats_both(match):
    assert match("tpsa", "psa") == {"psa": "psa"}
    assert match("tpsa", "psa", psa="TPSA") == {"psa": "tpsa"}
    with pytest.raises(InputError, match="Did you mean psa"):
        match("tpsa", "x", pssa="x")


def test_a_headerless_file_is_not_guessed(match):
    assert match("60", "4.5") == {}
