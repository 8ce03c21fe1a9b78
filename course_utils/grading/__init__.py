"""From a submission to its scores: recover, run in the sandbox, judge outside."""
