import pytest

from tests.tiny import make_course


@pytest.fixture
def scores(grade):
    return lambda work: {item.id: item.auto_score for item in grade(work).record.items}


@pytest.fixture
def course(sandbox, tmp_path):
    return make_course(tmp_path)
