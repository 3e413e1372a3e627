"""LAMDA as a scikit-learn classifier."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar, Literal, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fuzzynose.codegen.integers import FULL_SCORE, Scale
from fuzzynose.codegen.lamda.adequacy import Adequacy, Connective, Floats, aggregate, membas_weights
from fuzzynose.codegen.lamda.arithmetic import STRICTEST
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.lamda.tally import Labels, Tally
from fuzzynose.errors import InputError
from fuzzynose.estimators.checks import check_choice, check_count, check_fractions, row_weights
from fuzzynose.estimators.lamda.columns import Key, as_numbers, words_of
from fuzzynose.estimators.lamda.lowering import lower_term
from fuzzynose.estimators.lamda.settings import Similarity, empty_tallies, text_categories
from fuzzynose.limits import MAX_CLASSES, MAX_FEATURES

_BLOCK_CELLS = 1 << 18  # marginal adequacies held at a time
_MEMBAS_CELLS = 1 << 22  # `fit` weighs features on evenly spaced rows that have this many


class LAMDAClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Compares each feature with each class's prototype, and joins the adequacies with a connective.

    NaN leaves a feature out. A column that never varies is left out too. Columns are given by position or,
    in a data frame, by name.

    Parameters
    ----------
    adequacy : "triangular", "crisp", "gaussian", "binomial", "qualitative", or a list of them by column.
        Whatever the one word says, a column of text is qualitative and a pair is crisp or triangular.
    connective : "minmax" or "probabilistic".
    exigency : from 0, where one good feature is enough, to 1, where all must be good.
    limit : the global adequacy under which a sample is `unclassifiable`.
    column_adequacy : {column: adequacy}, the exceptions to `adequacy`.
    pairs : [(lower column, upper column)], each of them one interval. Default: columns named X_lo and X_hi.
    sigma : the noise that gives an interval its width; for all columns, for each, or {column: sigma}.
        A number, "spread" (the default: the pooled spread within classes) or "steps" (from row to row).
    confidence_interval : the length of the noise's 95% confidence interval, in place of `sigma`.
    widen : whether interval prototypes grow with their class's spread.
    similarity : {column: {(category, category): 0..1}}.
    max_features, min_weight : keep at most so many features, and only those with more MEMBAS weight.

    Attributes
    ----------
    tallies_ : {columns: tally} for every feature; `columns` is a tuple of one position, or of two for a pair.
    prototypes_ : {columns: prototypes} for the features in use.
    categories_ : {column: words} for the columns of text. In C a word is its index there.
    """

    needs_linear_scales: ClassVar[bool] = True  # its distances are those of the values as given

    def __init__(
        self,
        adequacy: Adequacy | Sequence[Adequacy] = "triangular",
        connective: Connective = "minmax",
        exigency: float = 0.8,
        *,
        limit: float = 0.0,
        column_adequacy: Mapping[Key, Adequacy] | None = None,
        pairs: Sequence[tuple[Key, Key]] | None = None,
        sigma: float | Literal["spread", "steps"] | Sequence[float] | Mapping[Key, float | str] | None = None,
        confidence_interval: float | Sequence[float] | Mapping[Key, float] | None = None,
        widen: bool = False,
        similarity: Mapping[Key, Similarity] | None = None,
        max_features: int | None = None,
        min_weight: float | None = None,
    ) -> None:
        self.adequacy = adequacy
        self.connective = connective
        self.exigency = exigency
        self.limit = limit
        self.column_adequacy = column_adequacy
        self.pairs = pairs
        self.sigma = sigma
        self.confidence_interval = confidence_interval
        self.widen = widen
        self.similarity = similarity
        self.max_features = max_features
        self.min_weight = min_weight

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "prototypes_")

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        return self._learn(X, y, None, sample_weight, reset=True)

    def partial_fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Add rows, which may bring new classes and categories. MEMBAS chooses on the first call only."""
        return self._learn(X, y, classes, sample_weight, reset=not self.__sklearn_is_fitted__())

    def resume(self, tallies: Mapping[tuple[int, ...], Tally], classes: ArrayLike, column_count: int) -> Self:
        """Become the estimator that had these tallies in use, ready for `partial_fit`."""
        self.n_features_in_, self.classes_ = column_count, np.asarray(classes)
        self.categories_: dict[int, tuple[str, ...]] = {}
        self.tallies_ = dict(tallies)
        self._make_prototypes()
        return self

    def encode(self, X: ArrayLike) -> Floats:
        """X as numbers: NaN where missing, and a word as its index in `categories_`, or their count."""
        check_is_fitted(self)
        return self._numbers(validate_data(self, _cells(X), reset=False, dtype=None, ensure_all_finite=False))

    def lower(self, scales: Sequence[Scale]) -> Lamda:
        """The integer model, in which integer i of feature f stands for `scales[f].decode(i)`."""
        if len(scales) > MAX_FEATURES or len(self.classes_) > MAX_CLASSES:
            raise InputError(
                f"A model holds at most {MAX_FEATURES} features and {MAX_CLASSES} classes. Use fewer."
            )
        if not self.class_seen_.all():
            empty = self.classes_[~self.class_seen_][0]
            raise InputError(f"Class {empty} has no readings. Train on some, or leave the class out.")
        return Lamda(
            feature_count=len(scales),
            class_count=len(self.classes_),
            connective=self.connective,
            exigency=round(self.exigency * STRICTEST),
            limit=round(self.limit * FULL_SCORE),
            terms=tuple(lower_term(self.tallies_[columns], columns, scales) for columns in self.prototypes_),
        )

    def marginal_adequacy(self, X: ArrayLike, half_widths: ArrayLike | None = None) -> Floats:
        """Rows x classes x the features of `prototypes_`; NaN where a value is missing.

        `half_widths`, which broadcasts to X, gives samples their own intervals in place of `sigma`'s.
        """
        return np.concatenate([block for _, block in self._marginals(self.encode(X), half_widths)])

    def global_adequacy(self, X: ArrayLike, half_widths: ArrayLike | None = None) -> Floats:
        """Rows x classes, in [0, 1]."""
        blocks = self._marginals(self.encode(X), half_widths)
        return np.concatenate([self._aggregate(block)[0] for _, block in blocks])

    def predict(self, X: ArrayLike, half_widths: ArrayLike | None = None) -> NDArray[Any]:
        """The nearest class, also where the sample is `unclassifiable`."""
        blocks = self._marginals(self.encode(X), half_widths)
        nearest = np.concatenate([self._aggregate(block)[1].argmax(axis=1) for _, block in blocks])
        return np.take(self.classes_, nearest)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The global adequacies as shares of their sum. They are not calibrated."""
        adequacies = np.maximum(self.global_adequacy(X), np.finfo(np.float64).tiny)
        return np.asarray(adequacies / adequacies.sum(axis=1, keepdims=True))

    def unclassifiable(self, X: ArrayLike, half_widths: ArrayLike | None = None) -> NDArray[np.bool_]:
        """True where no class reaches `limit`."""
        return np.asarray(self.global_adequacy(X, half_widths).max(axis=1) < self.limit)

    def membas(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Floats:
        """A weight for each feature of `prototypes_`: how far it favours the true class over its rival."""
        values = self.encode(X)
        if not np.isin(y, self.classes_).all():
            raise InputError("y: has classes that the model does not know. Leave their rows out.")
        labels = np.searchsorted(self.classes_, np.asarray(y))
        return self._membas(values, labels, row_weights(sample_weight, len(values)))

    @property
    def _names(self) -> list[str]:
        return list(getattr(self, "feature_names_in_", map(str, range(self.n_features_in_))))

    def _learn(
        self,
        X: ArrayLike,
        y: ArrayLike,
        classes: ArrayLike | None,
        sample_weight: ArrayLike | None,
        reset: bool,
    ) -> Self:
        check_choice("connective", self.connective, get_args(Connective))
        check_fractions(exigency=self.exigency, limit=self.limit, min_weight=self.min_weight or 0)
        check_count("max_features", self.max_features, optional=True)
        table, targets = validate_data(self, _cells(X), y, reset=reset, dtype=None, ensure_all_finite=False)
        check_classification_targets(targets)
        weights = row_weights(sample_weight, len(table))
        if not weights.all():
            table, targets, weights = table[weights > 0], targets[weights > 0], weights[weights > 0]
        if reset:
            self.classes_ = targets[:0]
            self.categories_ = text_categories(self.get_params(), table, self._names)
        for column, words in self.categories_.items():
            self.categories_[column] = (*words, *sorted(words_of(table[:, column]) - set(words)))
        values = np.asfortranarray(self._numbers(table))
        if reset:
            self.tallies_ = empty_tallies(self.get_params(), self.categories_, self._names)

        known = self.classes_
        self.classes_ = np.unique(np.concatenate([known, targets, known if classes is None else classes]))
        order = np.where(np.isin(self.classes_, known), np.searchsorted(known, self.classes_), len(known))
        labels = np.searchsorted(self.classes_, targets)
        self.tallies_ = {
            columns: tally.rearranged(order).added(values[:, columns], labels, weights)
            for columns, tally in self.tallies_.items()
        }
        self._make_prototypes()
        if reset and (self.max_features is not None or self.min_weight is not None):
            self._drop_weak_features(values, labels, weights)
        return self

    def _make_prototypes(self) -> None:
        seen = {columns: tally for columns, tally in self.tallies_.items() if tally.rows}
        if not seen:
            raise InputError("X: every value is missing. Give rows with readings.")
        varying = {columns: tally for columns, tally in seen.items() if tally.varies}
        self.prototypes_ = {columns: tally.prototypes() for columns, tally in (varying or seen).items()}
        self.class_seen_ = np.any([tally.weights for tally in seen.values()], axis=0)

    def _drop_weak_features(self, values: Floats, labels: Labels, weights: Floats) -> None:
        stride = 1 + len(values) * len(self.classes_) * len(self.prototypes_) // _MEMBAS_CELLS
        worth = self._membas(values[::stride], labels[::stride], weights[::stride])
        best = np.argsort(-worth, kind="stable")[: self.max_features]
        if self.min_weight is not None:
            best = best[: max(1, np.count_nonzero(worth > self.min_weight))]
        kept = [columns for place, columns in enumerate(self.prototypes_) if place in best]
        self.tallies_ = {columns: self.tallies_[columns] for columns in kept}
        self.prototypes_ = {columns: self.prototypes_[columns] for columns in kept}

    def _membas(self, values: Floats, labels: Labels, weights: Floats) -> Floats:
        margins = np.zeros(len(self.prototypes_))
        for rows, block in self._marginals(values):
            each, ranks = np.arange(len(block)), self._aggregate(block)[1]
            ranks[each, labels[rows]] = -np.inf
            margins += weights[rows] @ np.nan_to_num(
                block[each, labels[rows]] - block[each, ranks.argmax(axis=1)]
            )
        return membas_weights(margins)

    def _numbers(self, table: NDArray[Any]) -> Floats:
        values = as_numbers(table, self.categories_, self._names)
        return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values

    def _marginals(
        self, values: Floats, half_widths: ArrayLike | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        widths = None if half_widths is None else np.broadcast_to(half_widths, values.shape)
        step = 1 + _BLOCK_CELLS // (len(self.classes_) * len(self.prototypes_))
        for start in range(0, len(values), step):
            rows = slice(start, start + step)
            block = [
                prototypes.marginals(
                    values[rows, columns], None if widths is None else widths[rows, columns[0]]
                )
                for columns, prototypes in self.prototypes_.items()
            ]
            yield rows, np.moveaxis(np.array(block), 0, -1)

    def _aggregate(self, marginals: Floats) -> tuple[Floats, Floats]:
        kinds = [self.tallies_[columns].adequacy for columns in self.prototypes_]
        adequacy, rank = aggregate(marginals, self.connective, self.exigency, kinds)
        return adequacy * self.class_seen_, np.where(self.class_seen_, rank, -np.inf)


def _cells(X: ArrayLike) -> ArrayLike:
    """Words and numbers as objects, which NumPy and scikit-learn would cast to one type."""
    frame: Any = X
    if hasattr(X, "iloc") and any(dtype.kind == "O" for dtype in np.ravel(frame.dtypes)):
        frame = frame.astype(object)
    return np.array(X, dtype=object) if isinstance(X, list | tuple) else frame
