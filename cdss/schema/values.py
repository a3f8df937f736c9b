"""The one value parser, for forms, files, the command line and the API."""

import math
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple
from unicodedata import normalize

from cdss.schema.numbers import DecimalMark, Number, UnreadableError, quote, read_number, unit_key
from cdss.schema.prostate_codes import read_gleason, read_stage
from cdss.schema.variable import Variable

_SAS_MISSING_CODES = (".f", ".m", ".n", ".a", ".r")
UNKNOWN_MARKS = frozenset(
    {
        "",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "null",
        "nan",
        "?",
        "unknown",
        "not done",
        *_SAS_MISSING_CODES,
    }
)
DASHES = frozenset({"-", "–", "—", "--", "."})
FLAG_WORDS = {
    **dict.fromkeys(("no", "n", "0", "false", "f"), 0),
    **dict.fromkeys(("yes", "y", "1", "true", "t"), 1),
}

_DIMENSIONS = re.compile(r"([0-9.,]+)\s*[x×*]\s*([0-9.,]+)\s*[x×*]\s*([0-9.,]+)\s*(cm|mm)?", re.I)
_WHOLE_WITH_ZEROS = re.compile(r"(-?[0-9]+)[.,]0{1,2}")


class Reading(NamedTuple):
    """A parsed value. ``implies`` holds what the same text says of other variables."""

    value: float
    slack: float = 0.0
    bound: bool = False
    implies: Mapping[str, float] | None = None


UNKNOWN = Reading(math.nan)


def text_key(text: str) -> str:
    """The same text for spellings that differ in case, spacing or encoding, or as 2 and 2.0 do."""
    key = " ".join(normalize("NFKC", text).casefold().split())
    return match[1] if key[-1:] == "0" and (match := _WHOLE_WITH_ZEROS.fullmatch(key)) else key


def is_unknown(text: str) -> bool:
    """Whether a cell says that its value is not known, in any kind of column."""
    return text_key(text) in UNKNOWN_MARKS


def read_value(variable: Variable, text: str, decimal: DecimalMark = None) -> Reading:
    """Parse one value, or raise ``UnreadableError`` with the cause and the cure."""
    key = text_key(text)
    if key == "nan" and variable.kind == "number":
        raise UnreadableError(f"{quote(text)} is not a number. Leave an unknown value blank.")
    if key in UNKNOWN_MARKS or (key in DASHES and variable.kind not in ("flag", "category")):
        return UNKNOWN
    try:
        return _READERS[variable.kind](variable, text.strip(), decimal)
    except UnreadableError as error:
        raise UnreadableError(f"{error} {variable.hint}".strip()) from None


def implausible(variable: Variable, value: float) -> str | None:
    """Why a number cannot be this variable's value, if it cannot."""
    low, high = variable.minimum, variable.maximum
    too_low = value <= 0 if variable.positive else low is not None and value < low
    if too_low or (high is not None and value > high):
        return f"{variable.show(value)} is not plausible. Expected {variable.plausible_range()}."
    if variable.whole and value != int(value):
        return f"{variable.show(value)} is not a whole number. Enter one without decimals."
    return None


def _number(variable: Variable, text: str, decimal: DecimalMark) -> Reading:
    if (sides := _DIMENSIONS.fullmatch(text)) and unit_key(variable.unit) == "ml":
        number = _ellipsoid(sides)
    else:
        try:
            number = read_number(text, decimal)
        except UnreadableError as error:
            wanted = f"a value in {variable.unit}" if variable.unit else "one number"
            raise UnreadableError(f"{error} Enter {wanted}, or leave it blank.") from None
    if number.unit and unit_key(number.unit) != unit_key(variable.unit):
        cure = f"Give it in {variable.unit}." if variable.unit else "Enter the number alone."
        raise UnreadableError(f"{quote(text)} has another unit than this value takes. {cure}")
    if reason := implausible(variable, number.value):
        raise UnreadableError(reason)
    return Reading(number.value, 0.0 if variable.whole else number.slack, number.bound)


def _ellipsoid(sides: re.Match[str]) -> Number:
    if not sides[4]:
        raise UnreadableError(f"{quote(sides[0])} has no unit. Add cm or mm.")
    lengths = [read_number(side) for side in sides.groups()[:3]]
    scale = math.pi / 6 / (1000 if sides[4].lower() == "mm" else 1)
    volume = scale * math.prod(length.value for length in lengths)
    largest = scale * math.prod(length.value + length.slack for length in lengths)
    return Number(volume, largest - volume, "", bound=False)


def _level(variable: Variable, text: str, decimal: DecimalMark) -> Reading:
    key = text_key(text)
    for position, level in enumerate(variable.levels):
        if text_key(level) == key:
            return Reading(position)
    for spelling, level in variable.spellings.items():
        if text_key(spelling) == key:
            return Reading(variable.levels.index(level))
    if variable.kind == "flag" and key in FLAG_WORDS:
        return Reading(FLAG_WORDS[key])
    accepted = ", ".join(variable.levels[:12]) + (", …" if len(variable.levels) > 12 else "")
    raise UnreadableError(f"{quote(text)} is not an accepted value. Use one of: {accepted}.")


def _gleason(variable: Variable, text: str, decimal: DecimalMark) -> Reading:
    return Reading(variable.levels.index(read_gleason(text)))


def _stage(variable: Variable, text: str, decimal: DecimalMark) -> Reading:
    level, spread = read_stage(text)
    return Reading(variable.levels.index(level) if level else math.nan, implies=spread)


def _pirads(variable: Variable, text: str, decimal: DecimalMark) -> Reading:
    bare = re.sub(r"pi-?rads", "", text_key(text))
    lesions = [part for part in re.split(r"[,;\s]+", bare) if part not in UNKNOWN_MARKS]
    if not all(lesion in ("1", "2", "3", "4", "5") for lesion in lesions):
        raise UnreadableError(f"{quote(text)} is not a PI-RADS score. Enter a whole number, 1–5.")
    return Reading(max(map(float, lesions), default=math.nan))


_READERS: Mapping[str, Callable[[Variable, str, DecimalMark], Reading]] = {
    "number": _number,
    "flag": _level,
    "category": _level,
    "gleason": _gleason,
    "stage": _stage,
    "pirads": _pirads,
}
