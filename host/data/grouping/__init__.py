"""Finding the rows that must share a fold, and warning where time predicts the class."""
