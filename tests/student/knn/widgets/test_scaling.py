import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from course_utils.student.knn.widgets.scaling import MAX_K, PER_KILOGRAM, scaling_data, scaling_explorer
from tests.student.knn.widgets.reading import areas, choose, has_equal_scales, picture, table


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize("unit", PER_KILOGRAM)
def test_agrees_with_scikit_learn(unit, scaled):
    dogs, breeds, new_dog = scaling_data(unit)
    scaler = StandardScaler(with_mean=scaled, with_std=scaled).fit(dogs)
    panel = choose(scaling_explorer(), unit=unit, scaled=scaled)
    for k in range(1, MAX_K + 1):
        knn = KNeighborsClassifier(k, algorithm="kd_tree").fit(scaler.transform(dogs), breeds)
        (distances,), (rows,) = knn.kneighbors(scaler.transform(new_dog), k + 1)
        assert distances[k] > distances[k - 1] * (1 + 1e-8), "the example is meant to have no tied distances"
        shown = table(choose(panel, k=k))
        assert [row[1] for row in shown] == list(dogs.index[rows[:k]])
        assert [row[-1] for row in shown] == [f"{distance:,.2f}" for distance in distances[:k]]
        assert f"predicted to be a {knn.predict(scaler.transform(new_dog))[0]}" in panel.sentence
        shares = np.sort(knn.predict_proba(scaler.transform(new_dog))[0])
        assert ("vote is tied" in panel.sentence) == (shares[-1] == shares[-2])
    assert has_equal_scales(areas(panel)[1])


def test_the_unit_changes_the_answer_and_scaling_brings_the_neighbours_back():
    panel = scaling_explorer()
    first = [row[1] for row in table(panel)]
    for unit, breed in {"kilograms": "collie", "grams": "bulldog", "tonnes": "whippet"}.items():
        assert f"to be a {breed}" in choose(panel, unit=unit, scaled=False).sentence
        assert [row[1] for row in table(choose(panel, scaled=True))] == first


@pytest.mark.parametrize("unit", PER_KILOGRAM)
def test_each_name_is_nearest_to_its_own_dog(unit):
    dogs, panel = scaling_data(unit)[0], choose(scaling_explorer(), unit=unit)
    left, right, bottom, top, width, height = areas(panel)[0]
    spots = (dogs.to_numpy() - (left, top)) * (width / (right - left), height / (bottom - top))
    for k in range(1, MAX_K + 1):
        labels = picture(choose(panel, k=k)).findall(".//text[@class='live-label']")
        assert len(labels) == k
        for label in labels:
            middle, half = (float(label.get("x")), float(label.get("y")) - 5), (4 * len(label.text), 7)
            gaps = np.linalg.norm(np.maximum(abs(spots - middle) - half, 0), axis=1)
            assert dogs.index[gaps.argmin()] == label.text
