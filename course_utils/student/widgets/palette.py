"""One look for every picture: Okabe-Ito colours, each paired with a shape."""

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
SHAPES = ("o", "s", "^", "D", "v", "P")
