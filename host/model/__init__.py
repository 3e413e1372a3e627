"""The model file, and the scales and envelope that are fitted around a classifier."""
