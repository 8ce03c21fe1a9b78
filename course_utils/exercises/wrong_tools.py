"""Named mistakes for taking the wrong tool from scikit-learn: a regressor, or a min-max scaler."""

from functools import partial
from typing import Any

from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from .declare import Method, Mistake

REGRESSOR = (
    "`KNeighborsRegressor` averages numbers, and these labels are classes. "
    "Use `KNeighborsClassifier`, which takes a vote."
)
MIN_MAX = "That scales each feature by its smallest and largest value. The question asks for z-scores."


def as_regressor(method: Method) -> Mistake:
    """Return the mistake of using a regressor for a classifier.

    `method` gets a function that makes a model from K, and then the exercise's inputs.
    """
    return Mistake("regressor", REGRESSOR, partial(method, KNeighborsRegressor))


def wrong_steps(method: Method) -> list[Mistake]:
    """Return the mistakes of a regressor, and of a min-max scaler, in a pipeline of a scaler and KNN.

    `method` is called as in `as_regressor`.
    """

    def pipelines(scaler: type, knn: type) -> Method:
        return partial(method, lambda k: make_pipeline(scaler(), knn(k)))

    return [
        Mistake("regressor", REGRESSOR, pipelines(StandardScaler, KNeighborsRegressor)),
        Mistake("min_max", MIN_MAX, pipelines(MinMaxScaler, KNeighborsClassifier)),
    ]


def predicted_by(make: Method, X_train: Any, X_test: Any, y_train: Any, k: int) -> Any:
    """Return the test rows' predictions by the model that `make` gives for K."""
    return make(k).fit(X_train, y_train).predict(X_test)


def cv_error_of(make: Method, X: Any, y: Any, folds: int, k: int) -> float:
    """Return one minus the cross-validated score of the model that `make` gives for K."""
    return 1 - cross_val_score(make(k), X, y, cv=folds).mean()


def by_min_max(X_train: Any, X_test: Any) -> tuple[Any, Any]:
    """Return both tables, scaled by the smallest and largest values of the training rows."""
    scaler = MinMaxScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test)
