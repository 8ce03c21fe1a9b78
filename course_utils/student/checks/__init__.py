"""Observe an answer, judge it, and say why. It knows no lesson."""
