"""Steps, files and limits go in; observations come out. It knows no course, key or master."""
