"""Evidence of copying, weighed by how rare it is in the class. It is for a person, and changes no score."""
