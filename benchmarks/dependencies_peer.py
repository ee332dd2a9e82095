"""pgmpy's side of dependencies.py. It runs in the peers' environment and imports none of ours.

A job comes as JSON on standard input; edges, scores, answers and CPU seconds go to standard output. pgmpy has the
g-function, under the name K2, but not the K2 search. So it gets that search around its score, and also runs its own
hill climbing with the same order and the same limit on parents.
"""

import json
import sys
import time

import pandas
from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch
from pgmpy.estimators import TreeSearch
from pgmpy.inference import VariableElimination
from pgmpy.models import DiscreteBayesianNetwork
from pgmpy.parameter_estimator import DiscreteBayesianEstimator
from pgmpy.structure_score import BIC, K2, LogLikelihood


def timed(action):
    start = time.process_time()
    return {"result": action(), "seconds": time.process_time() - start}


def k2(frame):
    score, edges = K2(frame).local_score, []
    for place, child in enumerate(frame):
        parents, best = (), score(child, ())
        while len(parents) < min(place, 2):
            tried = {(*parents, other) for other in frame.columns[:place] if other not in parents}
            value, family = max((score(child, family), family) for family in tried)
            if value <= best:
                break
            best, parents = value, family
        edges += [(parent, child) for parent in parents]
    return edges


def hill_climbing(frame):
    order = ExpertKnowledge(temporal_order=[[name] for name in frame])
    search = HillClimbSearch(
        "k2", max_indegree=2, expert_knowledge=order, return_type="dag", show_progress=False
    )
    return list(search.fit(frame).causal_graph_.edges())


def tree(frame):
    return list(TreeSearch(frame, frame.columns[0], n_jobs=1).estimate(show_progress=False).edges())


def answers(inference, names, evidence):
    found = (inference.query([name], evidence, show_progress=False) for name in names if name not in evidence)
    return {f.variables[0]: dict(zip(f.state_names[f.variables[0]], f.values, strict=True)) for f in found}


def main():
    job = json.load(sys.stdin)
    frame, families = pandas.read_csv(job["file"], dtype="category"), job["parents"]
    scores = {
        "g-function": K2(frame),
        "description-length": BIC(frame),
        "information-gain": LogLikelihood(frame),
    }
    gains = {
        measure: [score.local_score(c, tuple(p)) - score.local_score(c, ()) for c, p in families.items()]
        for measure, score in scores.items()
    }
    model = DiscreteBayesianNetwork([(parent, child) for child in families for parent in families[child]])
    model.add_nodes_from(frame)
    inference = VariableElimination(model.fit(frame, DiscreteBayesianEstimator(prior_type="K2")))
    report = {search.__name__: timed(lambda s=search: s(frame)) for search in (k2, hill_climbing, tree)}
    queries = timed(lambda: [answers(inference, frame, evidence) for evidence in job["evidence"]])
    json.dump(report | {"gains": gains, "queries": queries}, sys.stdout)


if __name__ == "__main__":
    main()
