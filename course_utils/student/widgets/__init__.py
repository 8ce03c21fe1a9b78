"""The parts of a live picture: a panel, controls and charts. It knows no lesson."""
