"""What goes back to the LMS: grade files, and the zip of feedback."""
