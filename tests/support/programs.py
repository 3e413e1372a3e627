"""Random programs and streams, for property tests."""

import numpy as np

from fuzzynose import FGDTClassifier, FuzzyForestClassifier, LAMDAClassifier
from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.edges import edge_readings
from fuzzynose.codegen.integers import FAILED, INT16_MAX, MISSING, Scale
from fuzzynose.codegen.interpreter import Frontend
from fuzzynose.codegen.judgement import Confidence, Envelope
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals.activity import Activity
from fuzzynose.codegen.signals.difference import Difference
from fuzzynose.codegen.signals.filtered import COEFFICIENT_MAX, Filtered
from fuzzynose.codegen.signals.level import Level, LinearLevel
from fuzzynose.codegen.signals.mean import Departure, Mean
from fuzzynose.codegen.signals.reading import Reading

KINDS = ("tree", "forest", "lamda")


def any_size(rng, most):
    """From 0 to `most`, with every order of magnitude about as likely, and `most` itself now and then."""
    return int(min(2 ** rng.uniform(0, np.log2(most + 1) + 1) - 1, most))


def random_channel(rng, index):
    low = int(rng.choice([-1, 1, 1])) * any_size(rng, 30000)
    high = min(low + 1 + any_size(rng, 60000), INT16_MAX)
    return Channel(
        name=f"sensor {index}",
        low=low,
        high=high,
        least=max(low - any_size(rng, 999), FAILED + 1),
        most=min(high + any_size(rng, 999), INT16_MAX),
        floor=max(low - any_size(rng, 65535), FAILED + 1),
        rail=min(high + 1, INT16_MAX) if rng.random() < 0.5 else None,
        frozen_after=int(rng.choice([0, 2, 9])),
    )


def random_signals(rng, inputs):
    def pick(*kinds):
        return int(rng.choice([index for index, signal in enumerate(signals) if isinstance(signal, kinds)]))

    def level():
        if rng.random() < 0.7:
            return Level(input=rng.integers(inputs), bias=any_size(rng, INT16_MAX))
        bias = int(rng.choice([-1, 1, 1])) * any_size(rng, INT16_MAX)
        return LinearLevel(input=rng.integers(inputs), bias=bias, drop=rng.integers(5))

    def running():
        return {"source": pick(Level, LinearLevel, Mean, Activity), "shift": rng.integers(1, 13)}

    def filtered():
        sensor, humidity, temperature = rng.integers(inputs, size=3)
        bias, *b = (int(rng.choice([-1, 1])) * any_size(rng, COEFFICIENT_MAX) for _ in range(4))
        return Filtered(
            input=sensor,
            humidity=humidity,
            temperature=temperature,
            bias=bias,
            b=b,
            bits=rng.integers(20, 61),
        )

    makers = [
        level,
        filtered,
        lambda: Reading(input=rng.integers(inputs)),
        lambda: Mean(**running()),
        lambda: Departure(**running()),
        lambda: Activity(**running(), usual=any_size(rng, 65535), quiet=1 + any_size(rng, 65534)),
        lambda: Difference(
            left=pick(Level, LinearLevel, Departure, Activity),
            right=pick(Level, LinearLevel, Departure, Mean),
        ),
    ]
    signals = [level()]
    for choice in rng.integers(len(makers), size=rng.integers(1, 24)):
        signals.append(makers[choice]())
    return signals


def random_estimator(rng, kind):
    if kind == "tree":
        return FGDTClassifier(2 + any_size(rng, 300), random_state=0)
    if kind == "forest":
        return FuzzyForestClassifier(int(rng.integers(2, 9)), 2 + any_size(rng, 40), random_state=0)
    return LAMDAClassifier(
        str(rng.choice(["binomial", "gaussian", "crisp", "triangular"])),
        str(rng.choice(["minmax", "probabilistic"])),
        float(rng.choice([0, 0.8, 1])),
        limit=float(rng.choice([0, 0.3])),
        widen=bool(rng.integers(2)),
    )


def wandering(rng, inputs, rows):
    """Mostly sound readings: a random walk that sticks now and then, with some faults and wild values."""
    low, high = (np.array([getattr(channel, end) for channel in inputs]) for end in ("low", "high"))
    walk = np.cumsum(rng.normal(0, 0.05, (rows, len(inputs))) * (rng.random((rows, 1)) < 0.6), axis=0)
    readings = np.rint(low + (high - low) * (1 + np.sin(walk)) / 2).astype(np.int16)
    wild = rng.random(readings.shape) < 0.02
    readings[wild] = rng.choice(
        [MISSING, FAILED, INT16_MAX, 0, -1, *rng.integers(MISSING, INT16_MAX, 20)], wild.sum()
    )
    return readings


def random_program(seed, kind):
    rng = np.random.default_rng(seed)
    inputs = [random_channel(rng, index) for index in range(rng.integers(1, 7))]
    is_raw = rng.random() < 0.25
    signals = [Reading(input=i) for i in range(len(inputs))] if is_raw else random_signals(rng, len(inputs))
    features = list(range(len(signals))) if is_raw else rng.permutation(len(signals))[:12].tolist()
    readings = wandering(rng, inputs, 300)
    table = Frontend(inputs, signals, False, 0).run(readings, np.zeros(300, bool)).table(features)
    table = np.maximum(table, FAILED) + rng.integers(0, 2, table.shape) * (table < INT16_MAX)
    count = int(rng.integers(2, 7))
    estimator = random_estimator(rng, kind).fit(table.astype(float), np.arange(300) * count // 300)
    watched = features[: rng.integers(len(features) + 1)]
    gains = [[any_size(rng, 65535) for _ in watched] for _ in range(count + 1)]
    margins = np.unique(rng.integers(1, 20000, rng.integers(4))).tolist()
    return Program(
        inputs=inputs,
        warm_up=any_size(rng, 12),
        signals=signals,
        features=features,
        classes=[f"class {index}" for index in range(count)],
        classifier=estimator.lower([Scale()] * len(features)),
        smoothing=rng.choice([0, 0, 1, 3, 8]),
        envelope=Envelope(
            signals=watched,
            centres=table[:count, : len(watched)].tolist(),
            gains=gains[1:],
            new_class_gains=gains[0],
            links=rng.integers(-127, 128, len(watched)).tolist(),
            limit=any_size(rng, 65535),
        )
        if watched
        else None,
        confidence=Confidence(
            margins=margins,
            percents=rng.integers(101, size=len(margins) + 1).tolist(),
            fade=any_size(rng, 65535),
        ),
    )


def hard_stream(program, seed, rows):
    """Readings, and the rows at which to restart."""
    rng = np.random.default_rng(seed)
    readings = np.concatenate([edge_readings(program, seed), wandering(rng, program.inputs, rows)])
    return readings, rng.random(len(readings)) < 0.003
