"""The milestone prints plain text, since that is what the marker sees of a saved notebook."""

from textwrap import TextWrapper

WIDTH = 92


def say(text: str, mark: str = "") -> None:
    print(
        TextWrapper(WIDTH, mark, " " * len(mark), break_long_words=False, break_on_hyphens=False).fill(text)
    )
