import pytest

from cdss.schema.problems import InputError
from cdss.web.handlers import problems_html


@pytest.mark.parametrize("hint", ["--sheet", "--map psa=COLUMN", '--map "psa=PSA (nmol/L)"'])
def test_the_page_leaves_out_hints_at_command_line_options(hint):
    assert "Choose one, in (mL)." in problems_html(InputError(f"Choose one ({hint}), in (mL)."))
