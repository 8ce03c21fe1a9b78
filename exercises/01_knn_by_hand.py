"""The key to 01_knn_by_hand."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import stats
from scipy.spatial import distance

from course_utils.course.key_numbers import spelt
from course_utils.exercises import (
    AlsoRight,
    Criterion,
    Example,
    Exercise,
    Function,
    Label,
    Labels,
    Mistake,
    Number,
    Numbers,
    Value,
    Written,
    by_hand,
)
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.exercises.shared import (
    DISTANCE_MISTAKES,
    RANKED_TOO_SOON,
    SQUARED_DISTANCE_MISTAKES,
    known,
    to_each,
)

Point = Sequence[float]
Rows = dict[str, Point]

# The master takes these from here.
NUMBERS: dict[str, Any] = {
    "walk": (3, 4),  # metres east and north
    "songs": 240,
    "new_songs": 15,
    "song_k": 7,
    "widths": [52, 55, 54, 51, 50, 62, 61],  # of the fruits A to G
    "heights": [67, 63, 66, 56, 59, 55, 57],
    "kinds": ["lemon", "lemon", "lemon", "lime", "lime", "mandarin", "mandarin"],
    "mystery": (54, 60),
    "basket_ks": [1, 3, 5, 7],
    "second_fruit": (57, 60),  # two fruits must tie for the last of `tie_k` places
    "tie_k": 4,
    "five_nearest": ["lime", "mandarin", "lemon", "mandarin", "lemon"],
    "vote_ks": [2, 3, 4, 5],
}
BASKET: Rows = dict(zip("ABCDEFG", zip(NUMBERS["widths"], NUMBERS["heights"], strict=True), strict=True))
KIND_OF = dict(zip(BASKET, NUMBERS["kinds"], strict=True))
KINDS = ("lemon", "lime", "mandarin")
MYSTERY, TIE_K = NUMBERS["mystery"], NUMBERS["tie_k"]
WORDS = ("sample", "feature", "label", "training set", "query", "neighbour", "vote")


def ranked(rows: Rows, query: Point, metric: Any = distance.euclidean) -> list[str]:
    return sorted(rows, key=lambda name: metric(rows[name], query))


def winners(kinds: list[str], ks: Sequence[int]) -> list[str]:
    """SciPy's mode gives a tie to the smaller class, as scikit-learn does."""
    codes = [KINDS.index(kind) for kind in kinds]
    return [KINDS[stats.mode(codes[:k]).mode] for k in ks]


def minus_kept(a: Point, b: Point) -> float:
    gaps = np.subtract(a, b)
    return float(np.sum(gaps * np.abs(gaps)))


NEGATIVE_SQUARE = (
    "One of your squares is negative, and a square never is. Python reads `-3 ** 2` "
    "as minus the square of 3, so write `(-3) ** 2`."
)
HALVED = Mistake(
    "halved_for_root",
    "That is half of the squared distance. Python reads `** 1/2` as a power of 1, then a division by 2. "
    "Use `math.sqrt`.",
    lambda a, b: distance.sqeuclidean(a, b) / 2,
)
LAST_VOTER = Mistake(
    "kth_neighbour_only",
    "You took the kind of the K-th fruit alone. All of the first K fruits vote, and the most votes win.",
    lambda kinds, ks: [kinds[k - 1] for k in ks],
)
FARTHEST_FIRST = "That starts from the farthest. The nearest is the one with the *smallest* distance."

OWN_BASKET, basket_parts = by_hand.basket(
    "ABCDE", ("lemon", "lime"), ("width", "height", "kind"), 40, ("my_basket", "my_mystery")
)

[COMMONEST] = winners(NUMBERS["kinds"], [len(BASKET)])

LESSON = KNN_WEEK
KEY = [
    Exercise(
        "warm_up",
        objective=2,
        parts=[
            Value(
                "walk",
                Number(decimals=2),
                inputs=(NUMBERS["walk"], (0, 0)),
                oracle=distance.euclidean,
                mistakes=DISTANCE_MISTAKES,
            )
        ],
        hints=[
            "Sketch the walk. The way straight back is the long side of a right-angled triangle.",
            "Pythagoras: square the two short sides, add, and take the square root.",
        ],
    ),
    Exercise(
        "vocabulary",
        objective=1,
        parts=[
            Value(
                "words",
                Labels((*WORDS, "class")),
                oracle=lambda: ["training set", "feature", "label", "query"],
                also_right=[
                    AlsoRight(
                        lambda: ["training set", "feature", "class", "query"],
                        "Each genre, such as jazz, is a class. The genre column as a whole is the label.",
                    )
                ],
                mistakes=[
                    Mistake(
                        "feature_for_label",
                        "Two words have changed places. A feature is measured; a label is to be predicted.",
                        lambda: ["training set", "label", "feature", "query"],
                    ),
                    Mistake(
                        "sample_for_query",
                        "Today's song is a sample, true, but one with no label yet has a word of its own.",
                        lambda: ["training set", "feature", "label", "sample"],
                    ),
                    Mistake(
                        "sample_for_training_set",
                        "In statistics a sample is a whole collection, but here it means a single row. "
                        "Which word means all the labelled rows together?",
                        lambda: ["sample", "feature", "label", "query"],
                    ),
                ],
            )
        ],
        hints=[
            "Imagine the songs as a table like that of the flowers. What are its rows and its columns?",
            "For each item ask: is it measured, is it to be predicted, is it known already, or is it new?",
        ],
    ),
    Exercise(
        "count_distances",
        objective=1,
        parts=[
            Value(
                "distances_measured",
                Number(decimals=2),
                inputs=(NUMBERS["songs"], NUMBERS["new_songs"], NUMBERS["song_k"]),
                oracle=lambda rows, queries, k: rows * queries,
                mistakes=[
                    Mistake(
                        "only_k_distances",
                        "That is K distances for each query. But how would KNN know which songs are the "
                        "nearest, before it has measured the others?",
                        lambda rows, queries, k: k * queries,
                    ),
                    Mistake(
                        "one_query_only",
                        "That is the work for one new song. Each new song needs distances of its own.",
                        lambda rows, queries, k: rows,
                    ),
                    Mistake(
                        "distances_times_k",
                        "You multiplied by K. The measuring is over before K is first used, in step 3.",
                        lambda rows, queries, k: rows * queries * k,
                    ),
                ],
            )
        ],
        hints=[
            "Only step 1 measures anything. Read it again.",
            "Count the distances for one new song first. Then allow for all the new songs.",
        ],
    ),
    Exercise(
        "one_distance",
        objective=2,
        parts=[
            Value(
                "distance_to_a",
                Number(decimals=2),
                inputs=(BASKET["A"], MYSTERY),
                oracle=distance.euclidean,
                mistakes=[
                    *DISTANCE_MISTAKES,
                    HALVED,
                    Mistake("negative_square", NEGATIVE_SQUARE, lambda a, b: minus_kept(a, b) ** 0.5),
                ],
            )
        ],
        hints=[
            "Find row A in the table. How far is its width from the mystery fruit's? And its height?",
            "Square both differences, add the two squares, and give the sum to `math.sqrt`.",
        ],
    ),
    Exercise(
        "basket_distances",
        objective=2,
        parts=[
            Value(
                "basket_squared",
                Numbers(decimals=2, entries=tuple(BASKET)),
                inputs=(list(BASKET.values()), MYSTERY),
                oracle=to_each(distance.sqeuclidean),
                mistakes=[
                    *SQUARED_DISTANCE_MISTAKES,
                    RANKED_TOO_SOON,
                    Mistake("negative_square", NEGATIVE_SQUARE, to_each(minus_kept)),
                    Mistake("negative_square", NEGATIVE_SQUARE, to_each(lambda a, b: minus_kept(b, a))),
                ],
            )
        ],
        hints=[
            "For each fruit, count the squares across and the squares up or down from the star.",
            "A fruit 5 across and 2 down has the squared distance 5 × 5 + 2 × 2. Take no root.",
        ],
    ),
    Exercise(
        "basket_ranking",
        objective=2,
        parts=[
            Value(
                "ranking",
                Labels(tuple(BASKET)),
                inputs=(BASKET, MYSTERY),
                oracle=ranked,
                mistakes=[
                    Mistake("farthest", FARTHEST_FIRST, lambda rows, query: ranked(rows, query)[::-1]),
                    known("no_squaring", lambda rows, query: ranked(rows, query, distance.cityblock)),
                ],
            )
        ],
        hints=[
            "Write each fruit's letter beside its squared distance from the exercise before.",
            "Pick the smallest number, note its letter and cross it out. Repeat until none is left.",
        ],
    ),
    Exercise(
        "basket_votes",
        objective=2,
        parts=[
            Value(
                "predictions",
                Labels(KINDS, entries=tuple(map(str, NUMBERS["basket_ks"]))),
                inputs=([KIND_OF[name] for name in ranked(BASKET, MYSTERY)], NUMBERS["basket_ks"]),
                oracle=winners,
                mistakes=[
                    LAST_VOTER,
                    Mistake("farthest", FARTHEST_FIRST, lambda kinds, ks: winners(kinds[::-1], ks)),
                    Mistake(
                        "k_ignored",
                        "You gave one kind for every K. Rank the fruits first, then count afresh each time, "
                        "among the nearest K only.",
                        lambda kinds, ks: [kinds[0]] * len(ks),
                    ),
                ],
            )
        ],
        hints=[
            "Copy your ranking, and write each fruit's kind under its letter.",
            "Cover all but the first K with your hand. Which kind can you see most often?",
        ],
    ),
    Exercise(
        "tied_distance",
        objective=2,
        parts=[
            Value(
                "tie_voters",
                Labels(tuple(BASKET), ordered=False),
                inputs=(BASKET, NUMBERS["second_fruit"]),
                oracle=lambda rows, query: ranked(rows, query, distance.sqeuclidean)[:TIE_K],
                mistakes=[
                    Mistake(
                        "tie_to_later_row",
                        "You found the tie, but gave the last place to the later row of the table.",
                        lambda rows, query: ranked(dict(reversed(rows.items())), query)[:TIE_K],
                    ),
                    Mistake(
                        "both_tied_rows",
                        f"You let both of the tied fruits in, which makes {spelt(TIE_K + 1)} voters. "
                        "K is a strict limit.",
                        lambda rows, query: ranked(rows, query)[: TIE_K + 1],
                    ),
                    Mistake("farthest", FARTHEST_FIRST, lambda rows, query: ranked(rows, query)[-TIE_K:]),
                ],
            )
        ],
        hints=[
            f"Pick fruits from the smallest squared distance upwards, until you have {spelt(TIE_K)}.",
            "Two fruits want the last place. Which of them comes first in the basket's table?",
        ],
    ),
    Exercise(
        "tied_vote",
        objective=2,
        parts=[
            Value(
                "tie_winners",
                Labels(KINDS, entries=tuple(map(str, NUMBERS["vote_ks"]))),
                inputs=(NUMBERS["five_nearest"], NUMBERS["vote_ks"]),
                oracle=winners,
                mistakes=[
                    Mistake(
                        "tie_to_first_seen",
                        "You gave each tie to the kind with the nearer fruit. That is a sensible rule, "
                        "but it is not scikit-learn's, which goes by the alphabet.",
                        lambda kinds, ks: [Counter(kinds[:k]).most_common(1)[0][0] for k in ks],
                    ),
                    Mistake(
                        "tie_to_larger_class",
                        "You gave each tie to the kind that comes last in the alphabet, not first.",
                        lambda kinds, ks: [max(sorted(kinds[:k])[::-1], key=kinds[:k].count) for k in ks],
                    ),
                    LAST_VOTER,
                ],
            )
        ],
        hints=[
            "For each K, count the votes of the first K fruits. Not every K gives a tie.",
            "Only the kinds that share the *top* count are in the tie. Put those in alphabetical order.",
        ],
    ),
    Exercise(
        "measure_function",
        objective=2,
        parts=[
            Function(
                "squared_distance",
                Number(),
                public=[
                    Example("whole numbers", 5, 9, 2, 4),
                    Example("whole numbers", 1, 8, 7, 6),
                    Example("long fractions and numbers below zero", -1.37, 2.46, 0.25, -0.83),
                    Example("two fruits that are the same", 6, 5, 6, 5),
                ],
                hidden=[(4.4, 1.25, 6.1, 2.3), (-3, 12, 8, -1.5), (70, 41, 70, 41), (0, 0, 0.3, 250)],
                oracle=lambda x1, y1, x2, y2: distance.sqeuclidean([x1, y1], [x2, y2]),
                mistakes=[
                    *(
                        Mistake(
                            mistake.id,
                            mistake.message,
                            lambda x1, y1, x2, y2, method=mistake.method: method([[x1, y1]], [x2, y2]),
                        )
                        for mistake in SQUARED_DISTANCE_MISTAKES
                    ),
                    Mistake(
                        "caret_for_power",
                        "In Python `^` is not a power; it does something else altogether. Use `**`.",
                        lambda x1, y1, x2, y2: (x1 - x2) ^ 2 + (y1 - y2) ^ 2,
                    ),
                    Mistake(
                        "features_mixed",
                        "You subtracted a height from a width. Compare width with width, height with height.",
                        lambda x1, y1, x2, y2: distance.sqeuclidean([x1, x2], [y1, y2]),
                    ),
                ],
            )
        ],
        hints=[
            "Do what you did by hand, with the four names in place of the four numbers.",
            "Put each difference in brackets before you square it with `** 2`. Then add the two squares.",
        ],
    ),
    Exercise(
        "count_function",
        objective=1,
        parts=[
            Function(
                "votes_for",
                Number(),
                public=[
                    Example("a short list", "lime", ["lime", "lemon", "lime", "lime", "lemon", "lemon"], 3),
                    Example("a short list", "lemon", ["lime", "lemon", "lemon", "lime", "lemon"], 2),
                    Example("a kind that gets no vote", "mandarin", ["lime", "lemon", "mandarin"], 1),
                    Example("a long list", "plum", ["plum", "plum", "sloe"] * 4 + ["plum"], 11),
                    Example("a `k` as long as the list", "sloe", ["plum", "sloe", "sloe"], 3),
                ],
                hidden=[
                    ("jazz", ["jazz", "folk", "jazz", "jazz", "pop", "jazz", "jazz", "jazz", "folk"], 7),
                    ("fig", ["plum", "fig", "fig", "pear", "fig", "fig", "plum", "fig"], 5),
                    ("oak", ["ash", "elm", "ash"], 3),
                    ("elm", ["elm"] * 12, 11),
                ],
                oracle=lambda kind, kinds, k: Counter(kinds[:k])[kind],
                mistakes=[
                    Mistake(
                        "k_ignored",
                        "You counted the whole list. Only the first `k` get a vote.",
                        lambda kind, kinds, k: kinds.count(kind),
                    ),
                    Mistake(
                        "name_in_quotes",
                        'Yours always gives 0. Is `kind` in quotes? `"kind"` is just that word, '
                        "while `kind` stands for the kind that the function is given.",
                        lambda kind, kinds, k: 0,
                    ),
                    Mistake(
                        "fixed_kind",
                        "Yours always counts limes. Count the `kind` that the function is given.",
                        lambda kind, kinds, k: kinds[:k].count("lime"),
                    ),
                    Mistake(
                        "fixed_k",
                        "Yours always keeps two fruits. Keep the `k` that the function is given.",
                        lambda kind, kinds, k: kinds[:2].count(kind),
                    ),
                    Mistake(
                        "farthest",
                        "You counted at the far end of the list. The nearest come first.",
                        lambda kind, kinds, k: kinds[-k:].count(kind),
                    ),
                    Mistake(
                        "voters_left_out",
                        "You counted those *after* the first `k`. Look at which side of the colon `k` is on.",
                        lambda kind, kinds, k: kinds[k:].count(kind),
                    ),
                    Mistake(
                        "one_voter_short",
                        "One voter is missing. `[:2]` already gives two items: those at positions 0 and 1.",
                        lambda kind, kinds, k: kinds[: k - 1].count(kind),
                    ),
                    Mistake(
                        "one_voter_extra",
                        "There is one voter too many. `[:2]` gives two items: those at positions 0 and 1.",
                        lambda kind, kinds, k: kinds[: k + 1].count(kind),
                    ),
                ],
            )
        ],
        hints=[
            "There are two steps: cut the list down to the voters, then count among them.",
            "The cell above the exercise shows both tools. Use `k` and `kind` where it has fixed values.",
        ],
    ),
    Exercise(
        "nearest_function",
        objective=1,
        parts=[
            Function(
                "nearest_kind",
                Label(),
                public=[
                    Example("the nearest fruit in the middle", [40, 9, 75], ["lemon", "mandarin", "lime"]),
                    Example("a tied distance", [31, 12, 6, 6], ["lemon", "lemon", "mandarin", "lime"]),
                    Example("very large distances", [130000, 520000], ["lime", "lemon"]),
                    Example("the nearest fruit last", [8, 5, 3], ["lime", "mandarin", "lemon"]),
                    Example(
                        "fractions, in a longer list",
                        [2.5, 0.75, 3.1, 1.2, 4.0, 0.9, 0.25],
                        ["lime", "lime", "lemon", "lemon", "lime", "lemon", "mandarin"],
                    ),
                    Example("a distance of 0", [4, 0, 2], ["lime", "lemon", "mandarin"]),
                    Example("a single fruit", [6], ["lime"]),
                ],
                hidden=[
                    ([0.4, 2.5, 1.1, 0.9, 3.0], ["folk", "pop", "jazz", "pop", "jazz"]),
                    ([5200, 8100, 4700, 9900, 6400, 1300], ["fig", "plum", "plum", "fig", "plum", "pear"]),
                    ([7.5], ["oak"]),
                    ([3, 0, 8, 0, 0], ["ash", "elm", "oak", "ash", "yew"]),
                ],
                oracle=lambda distances, kinds: kinds[np.argmin(distances)],
                mistakes=[
                    Mistake(
                        "farthest",
                        "That is the kind of the farthest fruit. The nearest has the *smallest* distance.",
                        lambda distances, kinds: kinds[np.argmax(distances)],
                    ),
                    Mistake(
                        "position_for_label",
                        "That is the nearest fruit's position. One step is left: look up its kind.",
                        lambda distances, kinds: np.argmin(distances),
                    ),
                    Mistake(
                        "distance_for_label",
                        "That is the smallest distance. Next find where it is in the list, and whose it is.",
                        lambda distances, kinds: min(distances),
                    ),
                    Mistake(
                        "distance_for_position",
                        "Did you use the smallest distance as a position? First find *where* it is.",
                        lambda distances, kinds: kinds[min(distances)],
                        raises="index out of range",
                    ),
                    Mistake(
                        "tie_to_later_row",
                        "Nearly. When two distances tie, yours does not pick the earlier row.",
                        lambda distances, kinds: kinds[::-1][np.argmin(distances[::-1])],
                    ),
                    Mistake(
                        "not_ranked",
                        "That is the first kind in the list, but these lists are not ranked.",
                        lambda distances, kinds: kinds[0],
                    ),
                ],
            )
        ],
        hints=[
            "The two lists line up: a position in one is the same fruit in the other.",
            "Find the smallest distance with `min`, its position with `.index`, and use that in `kinds`.",
        ],
    ),
    Exercise(
        "own_basket",
        objective=2,
        parts=basket_parts("my_squared", "my_ranking", "my_predictions"),
        hints=by_hand.BASKET_HINTS,
        own_numbers=OWN_BASKET,
    ),
    Written(
        "everyone_votes",
        objective=1,
        rubric=[
            Criterion(
                1,
                f"With K = 7 the same seven fruits always vote, so every query is called a {COMMONEST} "
                "(the commonest kind), whatever its measurements.",
                has="You saw that when the whole basket votes, every mystery fruit gets the same answer.",
                lacks="With K = 7 the same seven fruits always vote. Say what that does: every mystery "
                f"fruit is called a {COMMONEST}, whatever its measurements.",
            ),
            Criterion(
                1,
                "With K = 1 one odd or mislabelled fruit decides alone for every query near it.",
                has="You saw that with K = 1 a single odd fruit can decide alone.",
                lacks="Say what goes wrong at K = 1: one odd or mislabelled fruit decides alone for every "
                "query near it.",
            ),
        ],
    ),
]
