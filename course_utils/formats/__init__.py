"""Bring what an earlier release stored up to date, one version at a time. Nothing else reads old formats."""
