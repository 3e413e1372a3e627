"""A model and some data as one HTML page that needs nothing else."""

import numpy as np

from fuzzynose.codegen.c.library import estimate
from fuzzynose.codegen.c.text import render
from fuzzynose.codegen.trees.rules import rules_of
from fuzzynose.data.dataset import Dataset
from fuzzynose.model.file import Model
from fuzzynose.report import profiles, timelines
from fuzzynose.report.class_map import draw_map
from fuzzynose.report.drawing import Ruler, colours
from fuzzynose.report.kinds import draw_profiles
from fuzzynose.report.verdicts import run_model
from fuzzynose.report.worth import measure_worth
from fuzzynose.text import counted, printable
from fuzzynose.training.scoring import evaluate

MARKER = '<meta name="generator" content="fuzzynose report'
_MOST_RULES = 300


def render_report(model: Model, dataset: Dataset, title: str, source: str) -> str:
    """`title` names the model and `source` the data, which may be without labels."""
    program = model.program
    verdicts = run_model(program, dataset)
    rules = rules_of(program) if program.classifier.has_rules else []
    trade_offs = model.evaluation.trade_offs if model.evaluation else ()
    return render(
        "report/page.html.j2",
        title=title,
        source=source,
        model=model,
        program=program,
        dataset=dataset,
        size=estimate(program, "size"),
        held_out=model.evaluation,
        given=evaluate(program, dataset, model.seen) if verdicts.is_scored.any() else None,
        classes=verdicts.classes,
        colours=colours(len(verdicts.classes)),
        class_map=draw_map(verdicts),
        timelines=timelines.draw_timelines(dataset, verdicts),
        strip={"width": timelines.WIDTH, "trace": timelines.TRACE_HEIGHT},
        worths=measure_worth(program, dataset, verdicts.classes),
        profiles=draw_profiles(program, verdicts),
        frame={"left": profiles.LEFT, "right": profiles.RIGHT, "curve": profiles.CURVE_HEIGHT},
        rules=sorted(rules, key=lambda rule: -rule.share)[:_MOST_RULES],
        rule_count=len(rules),
        trade_offs=trade_offs,
        flash_ruler=Ruler.around([0, *(each.flash_bytes / 1024 for each in trade_offs)], 44, 500, 0.06),
        accuracy_ruler=Ruler.around(np.array([each.accuracy for each in trade_offs]) * 100, 210, 10, 0.2),
        counted=counted,
        text=printable,
    )
