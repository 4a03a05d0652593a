"""Fit the default model's confidence and threshold on questions/calibration-*, which are kept for that alone.

They are on the real files of $KOREAPAS_DATA/korean_files. The three numbers go into the model, and into the recipe
that `make model` reads.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from support import DATA
from tqdm import tqdm

import koreapas
from koreapas.answers.scoring import log_odds, sigmoid
from koreapas.evaluation.calibration import fit_calibration, reliability, safe_threshold
from koreapas.evaluation.everyday import read_cases
from koreapas.files import read_json, write_json, write_text
from koreapas.loading.default import DEFAULT_MODEL, read_arrays
from koreapas.storage.model_folder import CONFIG_FILE

MAX_WRONG = 0.08  # of the answers that it gives
HERE = Path(__file__).parent
RECIPE = HERE.parent / "experiments/conf/recipe/calibration.yaml"

blueprint, read = koreapas.load().blueprint, cache(koreapas.read_tables)
raw = koreapas.Model(replace(blueprint, head=replace(blueprint.head, calibration=())), read_arrays(DEFAULT_MODEL))
lines = [
    turns for path in sorted(HERE.glob("questions/calibration-*")) for turns in read_cases(path, DATA / "korean_files")
]
given = []
for turns in tqdm(lines, "Asking"):
    talk = raw.conversation(read(turns[0].file, sheet=turns[0].sheet), min_confidence=0)
    answers = [(talk.ask(case.question), case) for case in turns]
    given += [(answer.confidence, case.is_right(answer.items)) for answer, case in answers if answer.items]

confidences, correct = map(np.array, zip(*given))
slope, intercept = (round(number, 3) for number in fit_calibration(confidences, correct))
calibrated = sigmoid(slope * log_odds(confidences) + intercept)
threshold = round(safe_threshold(calibrated, correct, MAX_WRONG), 2)

config = read_json(DEFAULT_MODEL / CONFIG_FILE)
config["head"] |= {"calibration": [slope, intercept], "decline_below": threshold}
write_json(DEFAULT_MODEL / CONFIG_FILE, config)
lead = RECIPE.read_text().partition("head:")[0]
write_text(RECIPE, f"{lead}head:\n  calibration: [{slope}, {intercept}]\n  decline_below: {threshold}\n")
error = reliability(calibrated, correct)["calibration_error"]
print(f"slope {slope}, intercept {intercept}, threshold {threshold}; calibration error {error:.3f}")
print(f"it answers {(calibrated >= threshold).sum()} of {sum(map(len, lines))} questions")
