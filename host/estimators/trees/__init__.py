"""The granular tree and forest."""
