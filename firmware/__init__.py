"""Hand-written firmware sources."""
