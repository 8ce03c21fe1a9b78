"""The K-nearest-neighbours lesson: its data, plots, drills, widgets, answer forms and milestone."""
