"""The facts about their lesson that the K-nearest-neighbours keys share."""

import os

from ..student.knn import classified_data
from .declare import Lesson

OBJECTIVES = {
    1: "Explain a KNN prediction",
    2: "Work out distances and votes",
    3: "Scale features, and say why",
    4: "Fit a classifier and read its results",
    5: "Choose K",
    6: "Build a model from start to finish",
}

_SPELLING = (
    "scikit-learn uses the American spelling, without a u: "
    "`neighbors`, `n_neighbors`, `kneighbors`, `KNeighborsClassifier`."
)


def _classified_data() -> bytes:
    """Return one copy of Classified Data for the whole class, or else a stand-in.

    No score depends on which table it is, so the lesson's URL is never tried.
    """
    try:
        address = os.environ.get("COURSE_DATA", classified_data.FILE_NAME)
        return classified_data.local_copy() or classified_data.download(address)
    except classified_data.Unavailable:
        return classified_data.stand_in()


KNN_WEEK = Lesson(
    objectives=OBJECTIVES,
    data_files={classified_data.FILE_NAME: _classified_data},
    libraries=["sklearn.neighbors", "course_utils.student.knn.warm_up"],
    error_notes=dict.fromkeys(
        [
            "argument 'n_neighbours'",
            "attribute 'kneighbours'",
            "sklearn.neighbours",
            "'KNeighboursClassifier'",
        ],
        _SPELLING,
    ),
    model_parameters={
        "KNeighborsClassifier": ["n_neighbors"],
        "StandardScaler": [],
        "LogisticRegression": [],
    },
    label_prefixes=["Iris"],
)
