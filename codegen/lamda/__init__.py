"""LAMDA in fixed point."""
