"""Observe an answer, judge it, and say why. This package knows no lesson."""
