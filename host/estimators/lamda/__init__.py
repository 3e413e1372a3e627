"""The LAMDA classifier and clusterer."""
