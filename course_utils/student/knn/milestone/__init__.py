"""The project milestone: a team's own table, from the file to the results that week 6 reads."""
