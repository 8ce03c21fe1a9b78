from tests.intake.conftest import course, hand_in, marked  # noqa: F401
