"""Live pictures of KNN, one module a widget."""
