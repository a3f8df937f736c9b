"""python -m benchmarks.interfaces [api] [browser] [commands] [score] [training] [scaling]"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.interfaces import api, batches, browser
from benchmarks.timing import print_table
from cdss.store.store import current_store
from cdss.workflows.builtin import build_models

PARTS = {
    "api": api.api,
    "browser": browser.browser,
    "commands": batches.commands,
    "score": batches.scoring,
    "training": batches.training,
    "scaling": batches.scaling,
}

if __name__ == "__main__":
    build_models()
    with tempfile.TemporaryDirectory() as scratch:
        builtin = str(current_store().builtin)
        os.environ.update(CDSS_MODELS_DIR=f"{scratch}/models", CDSS_BUILTIN_MODELS_DIR=builtin)
        rows = (row for name in sys.argv[1:] or PARTS for row in PARTS[name](Path(scratch)))
        print_table(["What", "cdss", "Baseline", "Ratio", "Target"], rows)
