from course_utils.export.output import FEW, Summary


def test_many_with_one_reason_share_a_last_line_and_all_are_named():
    summary, many = Summary(), [f"sim{number}" for number in range(FEW + 1)]
    for who in many:
        summary.leave_out("02", who, "needs marking")
    summary.leave_out("02", "ann", "the file is empty")
    assert summary.left_out == [
        "02: ann: the file is empty",
        f"02: these {len(many)}: needs marking: {'; '.join(many)}",
    ]
