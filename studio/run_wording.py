"""A run's scores in words, the same in the window and on the command line."""

from ..engine.dataset import Task
from ..engine.model import Model, System
from ..engine.neural.text import shape
from ..engine.runs import Run
from ..engine.scoring import RuleScore
from ..engine.sentences import counted, number

MEASURES: dict[Task, str] = {"classes": "accuracy", "numbers": "RMSE"}
# What a plot's axis of errors is called.
ERRORS: dict[Task, str] = {"classes": "wrong rows (%)", "numbers": "RMSE"}


def heading(task: Task) -> str:
    return "Accuracy" if task == "classes" else "RMSE"


def measured(task: Task, error: float) -> str:
    return f"{figure(task, error)} accuracy" if task == "classes" else f"RMSE {figure(task, error)}"


def merit(task: Task, error: float) -> float:
    """An error as people quote it: the accuracy, or the RMSE."""
    return 1 - error if task == "classes" else error


def figure(task: Task, error: float) -> str:
    return percent(1 - error) if task == "classes" else number(error)


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # A model with an error must not read as perfect.
    return f"{min(share, 0.999) if share < 1 else share:.1%}"


def size(system: Model) -> str:
    if not isinstance(system, System):
        return shape(system.widths)
    return f"{counted(len(system.rules), 'rule')}, {counted(system.condition_count, 'condition')}"


def rule_figure(score: RuleScore) -> str:
    return percent(score.accuracy) if score.rmse is None else number(score.rmse)


def flagged(run: Run, share: float) -> str:
    """What became of the rows without a clear answer; empty if there are none."""
    if not share:
        return ""
    if run.task == "classes":
        cause = "no rule fires or classes tie" if isinstance(run.system, System) else "classes tie"
        return f"{percent(share)} of these rows are flagged: {cause}, and a best guess counts."
    return (
        f"No rule fires in {percent(share)} of these rows. With no fallback, each counts as the worst answer."
    )


def unscored(run: Run) -> str:
    """Why a run's figure must be read with care; empty if it comes from unseen rows."""
    if run.validation:
        return ""
    cause = "Only a run that goes to its end is" if run.step is not None else "This run was not"
    return f"{cause} scored on unseen rows. The score on training rows flatters the model."


def ending(run: Run) -> str:
    """How a run that did not go to its end came about; empty for one that did."""
    if run.step is None:
        return ""
    return f"{'step' if run.ending == 'adopted' else 'stopped at step'} {run.step + 1}"
