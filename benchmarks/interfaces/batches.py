"""The command line and Python, on invented tables of several sizes."""

import os
import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

import cdss
from benchmarks.interfaces.rows import Row, duration, megabytes, verdict, within
from benchmarks.interfaces.tables import invented_men
from benchmarks.timing import peak_megabytes, seconds

CDSS = str(Path(sys.executable).with_name("cdss"))
SIMPLE = ("tree", "forest", "knn", "svm", "logistic", "naive-bayes", "mlp")
OUTCOME = {"outcome": "cancer", "event": "yes"}

# The second of two calls, and on one core the time inside its fits.
_SECOND_TRAINING = """
import time, cdss, joblib
from cdss.modelling import training
inside, run = [], training._run
def timed(*arguments):
    started = time.perf_counter()
    result = run(*arguments)
    inside.append(time.perf_counter() - started)
    return result
if joblib.cpu_count() == 1:
    training._run = timed
for _ in range(2):
    inside.clear()
    started = time.perf_counter()
    cdss.train(**{given!r})
print(time.perf_counter() - started, sum(inside))
"""


def _run(*words: object, cores: int = 0) -> bytes:
    confine = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[: cores or None])
    command = list(map(str, words))
    return subprocess.check_output(command, stderr=subprocess.DEVNULL, preexec_fn=confine)


def _command(*words: object, cores: int = 0, repeats: int = 1) -> float:
    return seconds(partial(_run, *words, cores=cores), repeats=repeats)


def _flags(options: Mapping[str, str]) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items()]


def commands(scratch: Path) -> Iterator[Row]:
    timed = partial(_command, repeats=9)
    pandas = timed(sys.executable, "-c", "import pandas")
    predict = timed(CDSS, "predict", "biopsy-risk", "age=65", "psa=6")
    yield within("`cdss predict`, an equation; `import pandas`", predict, pandas, 1.5)
    yield within("`cdss --help`; the same", timed(CDSS, "--help"), pandas, 1)
    mass = ("breast-mammogram", "age=57", "shape=oval", "margin=obscured", "--model=logistic")
    yield within(
        "`cdss predict`, `logistic`; the same", timed(CDSS, "predict", *mass), pandas, None
    )
    yield within("`cdss models list`; the same", timed(CDSS, "models", "list"), pandas, None)
    call = partial(cdss.predict, "biopsy-risk", {"age": 65, "psa": 6, "volume": 40})
    yield "`cdss.predict` in Python, an equation", duration(seconds(call, repeats=500)), "", "", ""


def scoring(scratch: Path) -> Iterator[Row]:
    table, output = invented_men(scratch, 1_000_000), scratch / "scored.csv"
    copy = f"import pandas; pandas.read_csv({str(table)!r}).to_csv({str(output)!r}, index=False)"
    pandas = _command(sys.executable, "-c", copy, repeats=2)
    local = cdss.train(
        invented_men(scratch, 1500), task="biopsy-risk", algorithms=["logistic"], **OUTCOME
    )
    for name, model in (("pbcg", "pbcg"), ("logistic", local.models[0].id)):
        ours = _command(
            CDSS, "score", "biopsy-risk", table, "--output", output, "--model", model, repeats=2
        )
        yield within(
            f"`cdss score`, `{name}`, 1,000,000 rows; pandas reading and writing", ours, pandas, 3
        )
    large, small = (
        peak_megabytes(f"import cdss; cdss.score('biopsy-risk', {str(path)!r}, {str(output)!r})")
        for path in (invented_men(scratch, 2_000_000), invented_men(scratch, 400_000))
    )
    yield within("Its peak memory, 2,000,000 rows; 400,000", large, small, 1.2, written=megabytes)


def training(scratch: Path) -> Iterator[Row]:
    cases = [
        (f"{name}, {n:,} rows", invented_men(scratch, n), keys, OUTCOME)
        for name, keys in (("seven simple classifiers", SIMPLE), ("`auto`", ("auto",)))
        for n in (1500, 15_000)
    ]
    if shared := os.environ.get("CDSS_SHARED_DIR"):
        picai, outcome = (
            Path(shared, "cohorts", "picai.csv"),
            {"outcome": "case_csPCa", "event": "YES"},
        )
        cases.append(("seven simple classifiers, PI-CAI", picai, SIMPLE, outcome))
    report = str(scratch / "report.html")
    for name, table, keys, outcome in cases:
        options = [f"--algorithm={key}" for key in keys] + _flags(outcome) + ["--report", report]
        train = partial(_command, CDSS, "train", table, *options)
        two, one = np.min([[train(cores=2), train(cores=1)] for _ in range(2)], axis=0)
        yield _speed_up(f"`cdss train` with report, {name}: two cores; one", two, one)
        given = {"table": str(table), "algorithms": keys, "report": report, **outcome}
        call = partial(_run, sys.executable, "-c", _SECOND_TRAINING.format(given=given))
        (two, _), (one, fits) = (map(float, call(cores=cores).split()) for cores in (2, 1))
        yield _speed_up("The same in Python, once the libraries are loaded", two, one)
        yield within("That on one core; its fits alone", one, fits, 1.2)


def _speed_up(what: str, two: float, one: float) -> Row:
    target = f"at least 1.6× faster: {verdict(one >= 1.6 * two)}"
    return what, duration(two), duration(one), f"{one / two:.2f}× faster", target


def scaling(scratch: Path) -> Iterator[Row]:
    """Time may grow a little faster than the rows, as sorting does."""
    output = str(scratch / "scored.csv")
    features = (
        ("inspect", [], OUTCOME),
        ("score", ["biopsy-risk"], {"output": output}),
        ("validate", ["biopsy-risk"], OUTCOME),
        ("train", [], OUTCOME),
        ("rank", [], OUTCOME),
    )
    for name, task, options in features:
        figures = []
        for n in (50_000, 5000):
            given = [*task, str(invented_men(scratch, n))]
            figures.append(
                (
                    _command(CDSS, name, *given, *_flags(options), repeats=2),
                    seconds(partial(getattr(cdss, name), *given, **options), repeats=2),
                    peak_megabytes(f"import cdss; cdss.{name}(*{given}, **{options})"),
                )
            )
        command, call, memory = zip(*figures, strict=True)
        yield within(f"`cdss {name}`, 50,000 rows; 5,000", *command, 12)
        yield within(f"`cdss.{name}` in Python; the same", *call, 12)
        yield within("Its peak memory", *memory, 10, written=megabytes)
