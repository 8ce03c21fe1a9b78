"""The grader runs this once before it forks, so that no notebook waits for scikit-learn's first use."""

from io import StringIO

import pandas as pd
from sklearn import metrics, model_selection, neighbors, pipeline, preprocessing


def warm_up() -> None:
    """Take a small table through the lesson's steps, to load whatever they load on first use."""
    from .tumours import load_tumours

    table = pd.read_csv(StringIO(load_tumours().head(60).to_csv()), index_col=0)
    features, _, labels, _ = model_selection.train_test_split(
        table.drop(columns="malignant"), table["malignant"], random_state=0
    )
    for algorithm in ("kd_tree", "brute"):
        knn = neighbors.KNeighborsClassifier(algorithm=algorithm)
        model = pipeline.make_pipeline(preprocessing.StandardScaler(), knn)
        model_selection.cross_val_score(model, features, labels, cv=2)
    metrics.classification_report(labels, labels)
    repr(table.describe())
