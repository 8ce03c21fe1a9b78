"""The week's live pictures: `playground`, `elbow`, `scaling` and `condensing`, one module each."""
