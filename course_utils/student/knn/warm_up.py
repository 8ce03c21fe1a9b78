"""Imported by the grader alone: pays once for what this lesson's code loads or looks up on first use."""

import pkgutil
from importlib import import_module
from pathlib import Path

from sklearn import datasets, metrics, model_selection, neighbors, pipeline, preprocessing

for module in pkgutil.walk_packages([str(Path(__file__).parent)], f"{__package__}."):
    import_module(module.name)

table, labels = datasets.load_iris(return_X_y=True, as_frame=True)
for algorithm in ("kd_tree", "brute"):
    knn = neighbors.KNeighborsClassifier(algorithm=algorithm)
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), knn)
    predicted = model_selection.cross_val_predict(model, table, labels, cv=2)
metrics.classification_report(labels, predicted)
repr(table.describe())
