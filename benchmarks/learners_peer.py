"""Fits ex-fuzzy to folds, for learners.py. It runs in the peer's environment and imports none of ours.

The folds come as JSON on standard input; the predictions, the model's size and the CPU seconds of the fit go to
standard output. ex-fuzzy runs with its defaults.
"""

import json
import sys
import time
from contextlib import redirect_stdout

import ex_fuzzy
import numpy as np


def one_fold(job):
    known, target, asked = (np.array(job[key]) for key in ("known", "target", "asked"))
    model = ex_fuzzy.BaseFuzzyRulesClassifier() if job["classes"] else ex_fuzzy.BaseFuzzyRulesRegressor()
    began = time.process_time()
    model.fit(known, target.astype(int) if job["classes"] else target)
    seconds = time.process_time() - began
    rules = model.rule_base.get_rules()
    return {
        "predicted": np.ravel(model.predict(asked)).astype(float).tolist(),
        "rules": len(rules),
        # -1 stands for an input that the rule leaves out.
        "conditions": sum(int(term >= 0) for rule in rules for term in rule.antecedents),
        "seconds": seconds,
    }


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        results = [one_fold(job) for job in json.load(sys.stdin)]
    json.dump(results, sys.stdout)
