"""Boards, and the sensors wired to them."""
