"""The data, pictures and widgets that show where KNN fails."""
