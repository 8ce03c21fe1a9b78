"""The milestone prints plain text, since that is what the marker sees of a saved notebook."""

import re
from textwrap import TextWrapper

WIDTH = 92


def wrapped(text: str, mark: str = "", width: int = WIDTH) -> str:
    """Return the text wrapped, after `mark`. No line ends inside quotes, so that a name can be copied."""
    glued = re.sub(r'"(\\.|[^"\\])*"', lambda name: name[0].replace(" ", "\0"), text)
    wrapper = TextWrapper(width, mark, " " * len(mark), break_long_words=False, break_on_hyphens=False)
    return wrapper.fill(glued).replace("\0", " ")


def say(text: str, mark: str = "") -> None:
    """Print the text wrapped, after `mark`."""
    print(wrapped(text, mark))
