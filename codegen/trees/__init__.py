"""Granular trees and forests as integer range tests."""
