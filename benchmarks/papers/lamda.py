"""Monrousseau et al.'s experiments: iris on its sepals, and three signals under noise."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.datasets import load_iris
from sklearn.model_selection import LeaveOneOut, cross_val_score

from fuzzynose.codegen.lamda.adequacy import Adequacy, Floats
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier

ADEQUACIES: tuple[Adequacy, ...] = ("binomial", "crisp", "triangular")

# The paper's signals and class boundaries are not in its text as we have it. These stand in for them.
_TIME = np.linspace(0, 10, 101)
SIGNALS = np.column_stack([np.exp(-_TIME / 2), np.exp(_TIME / 4) / 2 - 1, np.tanh(_TIME - 5)])
LABELS = np.digitize(_TIME, [10 / 3, 20 / 3])


def iris_accuracy(estimator: LAMDAClassifier) -> float:
    """Per cent, leaving one flower out at a time."""
    flowers, species = load_iris(return_X_y=True)
    return float(100 * cross_val_score(estimator, flowers[:, :2], species, cv=LeaveOneOut()).mean())


def iris_ceiling() -> float:
    """The most that any one rule on the sepals gets right, since species share some measurements."""
    flowers, species = load_iris(return_X_y=True)
    counts = Counter(zip(map(tuple, flowers[:, :2]), species, strict=True))
    commonest = {sepals: count for (sepals, _), count in reversed(counts.most_common())}
    return 100 * sum(commonest.values()) / len(species)


@dataclass(frozen=True)
class Noise:
    law: Literal["uniform", "Gaussian"]
    level: float  # the amplitude, or the sigma

    def added(self, signals: Floats, rng: np.random.Generator) -> Floats:
        if self.law == "uniform":
            return signals + rng.uniform(-self.level, self.level, signals.shape)
        return signals + rng.normal(0, self.level, signals.shape)

    def estimator(self, adequacy: Adequacy) -> LAMDAClassifier:
        """Its widths come from the noise's law."""
        if self.law == "Gaussian":
            return LAMDAClassifier(adequacy, sigma=self.level)
        if adequacy == "crisp":
            return LAMDAClassifier(adequacy, confidence_interval=0.95 * 2 * self.level)
        return LAMDAClassifier(adequacy, sigma=self.level / 3**0.5)


def noise_accuracy(noise: Noise, adequacy: Adequacy, noisy_training: bool, runs: int) -> float:
    """Per cent right on fresh noise. Every adequacy meets the same draws."""
    rng, estimator = np.random.default_rng(0), noise.estimator(adequacy)
    trainings, tests = noise.added(np.tile(SIGNALS, (2, runs, 1, 1)), rng)
    if not noisy_training:
        return float(100 * estimator.fit(SIGNALS, LABELS).score(np.vstack(tests), np.tile(LABELS, runs)))
    scores = [
        estimator.fit(one, LABELS).score(other, LABELS) for one, other in zip(trainings, tests, strict=True)
    ]
    return float(100 * np.mean(scores))


def membas_on_noise(noise: Noise, adequacy: Adequacy, runs: int) -> Floats:
    """Runs x weights, of the three noisy signals and of a decoy that is only noise."""
    signals = np.tile(np.column_stack([SIGNALS, np.zeros(len(SIGNALS))]), (runs, 1, 1))
    draws = noise.added(signals, np.random.default_rng(0))
    return np.array([noise.estimator(adequacy).fit(draw, LABELS).membas(draw, LABELS) for draw in draws])
