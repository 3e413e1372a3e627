"""LAMDA on a Dataset: its options, and ranking, updating and clustering."""
