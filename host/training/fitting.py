"""Fitting one candidate on training rows, from their scales to an integer program."""

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import MISSING, Int16Array
from fuzzynose.codegen.interpreter import Frontend
from fuzzynose.codegen.judgement import Confidence
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals import needed_for, quantities_of
from fuzzynose.data.dataset import UNLABELLED
from fuzzynose.model.channels import fit_channels
from fuzzynose.model.envelope import fit_envelope, least_spread
from fuzzynose.model.export import period_ms
from fuzzynose.training.choices import FeatureChoice
from fuzzynose.training.features import fit_features, warm_up_of
from fuzzynose.training.kinds.candidate import Candidate, Examples, NothingToLearn
from fuzzynose.training.logarithms import without_spikes
from fuzzynose.training.stream import Stream, sample

_MOST_ENVELOPE_ROWS = 100_000
_MOST_CELLS = 1_000_000  # of rows x streaming features, which bounds the time that a tree takes
_CARRIED_WEIGHT = 0.5


class Trainer:
    """Holds the scales and features of some training rows, which all candidates on that feature set share."""

    def __init__(self, stream: Stream, features: FeatureChoice, time_scale: int, seed: int) -> None:
        dataset = stream.dataset
        if not (stream.labels != UNLABELLED).any():
            raise NothingToLearn("No row has a label. Name the column of classes with --label-column.")
        self._dataset, self._seed = dataset, seed
        self._warm_up = warm_up_of(features, time_scale)
        starts = stream.starts if dataset.is_series else None
        self.inputs = fit_channels(dataset.columns, dataset.values[stream.rows], starts, stream.labels)
        readings = stream.readings(self.inputs)
        self.feature_set = fit_features(features, self.inputs, readings, stream.starts, time_scale)
        self._quantities = quantities_of(self.feature_set.signals, self.inputs)

        self._is_raw = features == "raw"
        most = len(readings) if self._is_raw else _MOST_CELLS // len(self.feature_set.features)
        chosen = self._choose_rows(stream, readings, most)
        if features == "smooth":  # once in a running mean, a spike could no longer be found
            readings = without_spikes([channel.scale for channel in self.inputs], readings, stream.labels)
        self._signals = self._signals_at(readings, stream.starts, chosen)
        self._labels = stream.labels[chosen]
        self._weights = np.ones(len(self._labels)) if self._is_raw else _equal_by_recording(stream, chosen)
        self._is_carried = np.zeros(len(self._labels), np.bool_)
        if self._warm_up > 1:
            self._carry_state(stream, chosen)

    def fit(self, candidate: Candidate) -> Program:
        """A program over all of the feature set, not yet pruned or calibrated."""
        feature_set = self.feature_set
        table = self._signals[:, feature_set.features]
        scales = [self._quantities[index].scale for index in feature_set.features]
        examples = Examples(table, scales, self._labels, self._weights, self._is_carried)
        classifier, labels = candidate.fit(examples, self._seed)
        return Program(
            inputs=self.inputs,
            period_ms=period_ms(self._dataset.period_s),
            warm_up=max(self._warm_up, (1 << candidate.smoothing) // 2),
            signals=feature_set.signals,
            features=feature_set.features,
            classes=tuple(self._dataset.classes[label] for label in labels),
            classifier=classifier,
            smoothing=candidate.smoothing,
            confidence=Confidence(percents=(0,)),
        )

    def require_every_class(self, program: Program) -> None:
        if lost := sorted(
            {self._dataset.classes[label] for label in np.unique(self._labels)} - set(program.classes)
        ):
            raise NothingToLearn(
                f'Every row of the class "{lost[0]}" lacks an input, and a tree needs them all. '
                "Use --model lamda, or leave that input out with --columns."
            )

    def finish(self, program: Program) -> Program:
        """Give a fitted program its envelope, and drop the signals that nothing reads."""
        classifier, features = program.classifier, program.features
        if not self._is_raw or program.may_miss:  # a raw tree keeps all, so that its features are the inputs
            features = tuple(features[index] for index in classifier.used_features)
            classifier = classifier.select(classifier.used_features)
        watched = [index for index in self.feature_set.watched if index in features or not program.may_miss]
        signals, new_index = needed_for(program.signals, [*features, *watched])
        envelope = None
        if watched:
            own = np.flatnonzero(~self._is_carried)
            own = own[sample(self._labels[own], _MOST_ENVELOPE_ROWS, self._seed)]
            table, labels = self._signals[own][:, watched], self._labels[own]
            by_class = [table[labels == self._dataset.classes.index(name)] for name in program.classes]
            least = [least_spread(program.signals[index], self._quantities[index]) for index in watched]
            envelope = fit_envelope([new_index[index] for index in watched], least, by_class)
        features = tuple(new_index[index] for index in features)
        pruned = {"signals": signals, "features": features, "classifier": classifier, "envelope": envelope}
        return Program.model_validate(dict(program, **pruned)).without_unread_inputs()

    def _choose_rows(self, stream: Stream, readings: Int16Array, most: int) -> NDArray[np.bool_]:
        usable = (stream.labels != UNLABELLED) & (readings != MISSING).any(axis=1)
        for channel, column in zip(self.inputs, readings.T, strict=True):
            usable &= ~channel.is_railed(column)
        settled = usable & (stream.ages >= self._warm_up)
        # A class whose recordings all end during the warm-up is still learned.
        usable &= settled | ~np.isin(stream.labels, np.unique(stream.labels[settled]))
        if not usable.any():
            raise NothingToLearn("No labelled row has any input. Check --columns with `fuzzynose inspect`.")
        usable[usable] = sample(stream.labels[usable], most, self._seed)
        return np.asarray(usable)

    def _signals_at(
        self, readings: Int16Array, starts: NDArray[np.bool_], chosen: NDArray[np.bool_]
    ) -> Int16Array:
        """Chosen rows x signals; MISSING where a signal's input is."""
        signals = self.feature_set.signals
        frontend = Frontend(self.inputs, signals, may_miss=True, warm_up=self._warm_up)
        return np.concatenate(
            [
                np.array([signal[chosen[part]] for signal in sensed.signals]).T
                for part, sensed in frontend.run_in_parts(readings, starts)
            ]
        )

    def _carry_state(self, stream: Stream, chosen: NDArray[np.bool_]) -> None:
        """Add the same rows as a running board meets them: with the last smell still in its state."""
        carried = stream.back_to_back(self._seed)
        position = np.searchsorted(stream.rows, carried.rows)
        signals = self._signals_at(carried.readings(self.inputs), carried.starts, chosen[position])
        twin = (np.cumsum(chosen) - 1)[position[chosen[position]]]
        self._signals = np.concatenate([self._signals, signals])
        self._labels = np.concatenate([self._labels, self._labels[twin]])
        self._weights = np.concatenate([self._weights, _CARRIED_WEIGHT * self._weights[twin]])
        self._is_carried = np.arange(len(self._labels)) >= len(self._is_carried)


def _equal_by_recording(stream: Stream, chosen: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Weights under which each label of each recording counts the same, with a mean of 1."""
    keys = stream.dataset.recordings[stream.rows[chosen]].astype(np.int64) * 256 + stream.labels[chosen]
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return np.asarray(len(keys) / len(counts) / counts[inverse])
