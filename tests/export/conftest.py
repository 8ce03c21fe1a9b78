from tests.classroom import course, hand_in, marked  # noqa: F401
