"""From a submission to marks: rebuild, run in a sandbox, judge outside, write the gradebook."""
