"""A small nose for the bench, whose inputs are its channels' integers."""

from functools import cache

import numpy as np

from fuzzynose import FGDTClassifier, LAMDAClassifier, Model
from fuzzynose.codegen.judgement import Confidence, Envelope
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals.level import LinearLevel
from fuzzynose.codegen.signals.mean import Mean
from fuzzynose.link.samples import Sample
from fuzzynose.rig.model import Rig, RigChannel

NAMES = ("mq3", "mq135", "mq2")
SMELLS = {"clean air": (200, 250, 300), "coffee": (400, 600, 350), "wine": (800, 400, 450)}
CENTRES = tuple(SMELLS.values())
CHEESE = (300, 350, 800)


def rig(measure="counts", names=NAMES, **settings):
    channels = [
        RigChannel(
            name=name, source=f"A{i}", measure=measure, load_ohms=None if measure == "counts" else 10000
        )
        for i, name in enumerate(names)
    ]
    return Rig(board="uno", channels=channels, **{"warm_up_s": 0} | settings)


def around(centre, rows=40, seed=0):
    return np.rint(np.random.default_rng(seed).normal(centre, 6, (rows, len(centre)))).astype(np.int16)


@cache
def program(kind="tree", classes=tuple(SMELLS), slots=2, centres=CENTRES, spread=8):
    """Its features are running means, and it knows a railed or frozen input and an unknown smell."""
    rows = np.concatenate([around(centre) for centre in centres])
    estimator = (
        FGDTClassifier(8, random_state=0) if kind == "tree" else LAMDAClassifier("gaussian", "probabilistic")
    )
    bias = 1000 if rows.min() > 0 else 5000
    estimator.fit(rows + bias, np.repeat(classes, 40))
    plain = Model.from_estimator(estimator, rows + bias, names=NAMES).program
    floor = int(min(rows.min(), 0) * 2 + 1)
    inputs = [
        channel.model_copy(
            update={"low": int(low), "high": int(high), "least": floor, "most": 1022, "floor": floor}
            | {"rail": 1023, "frozen_after": 30}
        )
        for channel, low, high in zip(plain.inputs, rows.min(axis=0), rows.max(axis=0), strict=True)
    ]
    gains = [65535 // spread] * 3
    return Program(
        inputs=inputs,
        period_ms=1000,
        warm_up=3,
        signals=[
            *(LinearLevel(input=i, bias=bias, drop=0) for i in range(3)),
            *(Mean(source=i, shift=1) for i in range(3)),
        ],
        features=(3, 4, 5),
        classes=plain.classes,
        classifier=plain.classifier.model_copy(update={} if kind == "tree" else {"lesson_slots": slots}),
        envelope=Envelope(
            signals=(3, 4, 5),
            centres=[np.add(centres[classes.index(name)], bias).tolist() for name in plain.classes],
            gains=[gains] * len(classes),
            new_class_gains=gains,
            links=(0, 0, 0),
            limit=4000,
        ),
        confidence=Confidence(percents=(90,)),
    )


def take(events, count):
    """The next `count` samples; there must be no gap."""
    taken = [next(events) for _ in range(count)]
    assert all(isinstance(each, Sample) for each in taken), taken
    return taken
