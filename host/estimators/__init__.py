"""The floating-point classifiers, as scikit-learn estimators."""
