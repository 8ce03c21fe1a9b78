"""The course folder: its settings, its masters, the text that students get, and how files are stored."""
