"""How a simulated student lightly disguises a copied essay."""

import re
from random import Random

SYNONYM_RATE = 0.5  # of the words that have one
TYPO_RATE = SWAP_RATE = DROP_RATE = 0.03  # of all words
_SYNONYMS = """
    a/one also/additionally and/plus any/some are/remain as/since because/since best/ideal better/superior
    big/large but/however can/may choose/select could/might data/information different/other each/every
    error/mistake get/obtain gap/difference has/contains have/hold if/when in/within is/remains like/such
    many/several means/implies more/further much/greatly need/require new/fresh not/never number/count
    only/just picked/selected problem/issue same/identical send/transmit should/must single/lone
    small/little so/therefore that/which the/this then/next time/period use/employ used/employed
    very/really will/shall with/using would/might
"""
_PAIRS = [pair.split("/") for pair in _SYNONYMS.split()]
SYNONYMS = {other: word for word, other in _PAIRS} | dict(_PAIRS)


def reworded(text: str, random: Random, effort: float = 1) -> str:
    """Return the text in light disguise.

    Of four sentences or more, one is dropped; two change places; then single words are changed.
    """
    sentences = re.split(r"(?<=[.!?])\s+|\n+", text.strip())
    if len(sentences) >= 4:
        del sentences[random.randrange(len(sentences))]
    if len(sentences) >= 2:
        at = random.randrange(len(sentences) - 1)
        sentences[at : at + 2] = sentences[at + 1], sentences[at]
    words: list[str] = []
    for word in " ".join(sentences).split():
        if word in SYNONYMS and random.random() < SYNONYM_RATE * effort:
            word = SYNONYMS[word]
        elif len(word) > 3 and random.random() < TYPO_RATE * effort:
            at = random.randrange(1, len(word) - 1)
            word = word[:at] + word[at + 1 :]
        if random.random() >= DROP_RATE * effort:
            swaps = random.random() < SWAP_RATE * effort
            words.insert(-1 if swaps else len(words), word)
    return " ".join(words)
