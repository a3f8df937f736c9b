"""One prediction through the JSON API."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import httpx
import numpy as np

from benchmarks.interfaces.rows import Row, verdict, within
from benchmarks.interfaces.servers import WARM_UP_SECONDS, baseline_server, cdss_server
from benchmarks.timing import once
from cdss.tasks.catalogue import TASKS
from cdss.tasks.offers import OFFERS

QUICK_MODELS = (
    ("biopsy-risk", "pbcg"),
    ("biopsy-risk", "pcptrc"),
    ("staging", "mskcc"),
    *((task, "logistic") for task in OFFERS),
)


def _patients(task: str, count: int) -> list[dict[str, object]]:
    """The example, with every number moved at random so that no two requests are alike."""
    rng, example = np.random.default_rng(0), TASKS[task].example

    def moved(name: str) -> object:
        variable = TASKS[task][name]
        if variable.kind != "number":
            return example[name]
        if variable.whole:
            return int(example[name]) + int(rng.integers(2))
        return float(f"{float(example[name]) * rng.uniform(0.95, 1.05):.3g}")

    return [{name: moved(name) for name in example} for _ in range(count)]


def _per_second(request: Callable[[httpx.Client], object], url: str, count: int) -> float:
    """With eight clients at once."""
    clients = [httpx.Client(base_url=url, timeout=60) for _ in range(8)]
    with ThreadPoolExecutor(len(clients)) as pool:
        work = lambda client: [request(client) for _ in range(count)]  # noqa: E731
        return len(clients) * count / once(lambda: list(pool.map(work, clients)))


def api(scratch: Path) -> Iterator[Row]:
    with cdss_server() as ours, baseline_server("empty_route") as empty, httpx.Client() as client:
        time.sleep(WARM_UP_SECONDS)
        for task, model in QUICK_MODELS:
            pairs = []
            for values in _patients(task, 400):
                post = partial(client.post, json={"values": values, "model": model})
                calls = (f"{ours}/api/v1/tasks/{task}/predict", empty)
                pairs.append([once(lambda: post(url).raise_for_status()) for url in calls])  # noqa: B023
            yield within(f"API, `{task}` `{model}`; an empty route", *np.median(pairs, axis=0), 2)

        values = dict(TASKS["breast-cytology"].example)

        def predict(client: httpx.Client) -> None:
            body = {"values": values, "model": "logistic"}
            client.post("/api/v1/tasks/breast-cytology/predict", json=body).raise_for_status()

        def enqueue(client: httpx.Client) -> None:
            event = client.post(
                "/gradio_api/call/risk", json={"data": list(map(int, values.values()))}
            )
            assert (
                "complete" in client.get(f"/gradio_api/call/risk/{event.json()['event_id']}").text
            )

        with baseline_server("queued_logistic") as gradio:
            own, queued = _per_second(predict, ours, 250), _per_second(enqueue, gradio, 25)
        target = f"at least 5×: {verdict(own >= 5 * queued)}"
        what = "API throughput, `logistic`; a queued Gradio endpoint"
        yield what, f"{own:.0f}/s", f"{queued:.0f}/s", f"{own / queued:.1f}×", target
