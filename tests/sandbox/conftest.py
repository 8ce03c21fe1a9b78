from tests.grading.conftest import grade, shared_course  # noqa: F401
