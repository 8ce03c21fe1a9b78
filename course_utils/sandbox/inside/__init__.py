"""What runs in the student's process. It never sees a solution, an expected result or a score."""
