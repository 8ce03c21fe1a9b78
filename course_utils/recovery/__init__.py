"""A notebook, however damaged, becomes steps to run. Nothing here reads, writes or runs anything."""
