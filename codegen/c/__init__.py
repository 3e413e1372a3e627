"""Rendering a program as C."""
