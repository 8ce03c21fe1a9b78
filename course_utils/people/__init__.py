"""Who is who: names, the roster, and the ids that stay with a student all term."""
