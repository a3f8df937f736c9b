"""Numbers as people write them: decimal commas, thousands marks, units and bounds."""

import math
import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ",", "unsettled"] | None
"""How a column writes decimals. None knows nothing: ``1.234`` is then a decimal and ``1,234`` is
refused. ``unsettled`` refuses both."""


class UnreadableError(Exception):
    """A value cannot be read. The message names the cause and the cure."""


class Number(NamedTuple):
    """``slack`` is half of the last digit written; ``bound`` marks ``<0.1`` and ``>100``."""

    value: float
    slack: float
    unit: str
    bound: bool


_WRITTEN = re.compile(
    r"(?P<bound>[<>]=?|[≤≥])?\s*(?P<sign>[-+−–])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?\.?)(?:[eE](?P<power>[-+]?[0-9]{1,3}))?"
    r"\s*(?P<unit>(?:[%°/]|[^\W\d²³])[^,;<>+]*)?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,'’\s])[0-9]{3}(?:\1[0-9]{3})*")
_EITHER_WAY = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
_LONGEST = 80

_UNIT_SPELLINGS = {
    "ng/ml": ("μg/l", "ug/l", "mcg/l"),
    "ml": ("cc", "cm3", "cm³", "ccm"),
    "years": ("year", "y", "yr", "yrs", "yo", "yearsold"),
    "months": ("month", "mo", "mos"),
    "ng/ml/year": ("ng/ml/yr", "ng/ml/y", "ng/mlperyear", "μg/l/year", "μg/l/yr"),
    "ng/ml/cc": ("ng/ml/ml", "ng/ml2", "ng/ml²", "ng/ml/cm3", "ng/ml/cm³"),
    "%": ("percent",),
}
_UNITS = {other: unit for unit, others in _UNIT_SPELLINGS.items() for other in others}


def unit_key(unit: str) -> str:
    """The same text for all spellings of one unit."""
    key = "".join(unit.casefold().split())
    return _UNITS.get(key, key)


def _written(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    return _WRITTEN.fullmatch((text if text.isascii() else text.translate(_FULL_WIDTH)).strip())


def _decimal_mark_of(digits: str) -> str:
    """The decimal mark in digits that can be read only one way, or nothing."""
    last = "," if digits.rfind(",") > digits.rfind(".") else "."
    return last if digits.count(last) == 1 else ""


def settle_decimal_mark(texts: Iterable[str]) -> DecimalMark:
    """Find how a column writes decimals, from the values that can be read only one way."""
    clear = {".": 0, ",": 0, "": 0}
    doubtful = {".": 0, ",": 0}
    for text in texts:
        if ("," in text or "." in text) and (match := _written(text)):
            digits = match["digits"]
            if _EITHER_WAY.fullmatch(digits):
                doubtful[digits[-4]] += 1
            else:
                clear[_decimal_mark_of(digits)] += 1
    if bool(clear["."]) == bool(clear[","]):
        return None
    # One stray 4,5 must not turn a column of 1.234 and 2.345 into thousands.
    if clear["."]:
        return "." if 5 * clear["."] >= doubtful[","] else None
    return "," if 5 * clear[","] >= doubtful["."] else "unsettled"


def read_number(text: str, decimal: DecimalMark = None) -> Number:
    """Read one number with whatever unit follows it."""
    match = _written(text)
    if not match:
        raise UnreadableError(f"{quote(text)} is not a number.")
    bound, sign, digits, exponent, unit = match.groups()
    if not _EITHER_WAY.fullmatch(digits):
        mark = _decimal_mark_of(digits)
    elif decimal in (".", ","):
        mark = decimal if decimal in digits else ""
    elif decimal is None and "." in digits:
        mark = "."
    else:
        thousand, fraction = digits[:-4] + digits[-3:], f"{digits[:-4]}.{digits[-3:]}0"
        raise UnreadableError(
            f"{quote(text)} can be read two ways. Write {thousand} or {fraction}."
        )
    units, _, decimals = digits.rpartition(mark) if mark else (digits, "", "")
    if not units.isdigit() and _GROUPED.fullmatch(units):
        units = re.sub(r"[^0-9]", "", units)
    if not (units + decimals).isdigit():
        raise UnreadableError(f"{quote(text)} is not a number.")
    power = int(exponent or 0) - len(decimals)
    value = float(f"{units}{decimals}e{power}")
    if not math.isfinite(value) or value > 1e30:
        raise UnreadableError(f"{quote(text)} is too large to be a measurement.")
    negative = sign not in (None, "+") and value != 0
    return Number(-value if negative else value, _half_digit(power), unit or "", bool(bound))


@cache
def _half_digit(power: int) -> float:
    return float(f"0.5e{power}")


def quote(text: str) -> str:
    """A user's value inside a message, cut to a readable length."""
    return f"'{text if len(text) <= 40 else text[:39] + '…'}'"
