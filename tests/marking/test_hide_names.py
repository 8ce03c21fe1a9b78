import pytest

from course_utils.marking.hide_names import BLANK, NameHider, NamesAndIds

AUTHOR = NamesAndIds(frozenset(["Zoë O'Dowd"]), frozenset(["0012345", "z.dowd@example.edu", "7"]))
OTHERS = NamesAndIds(frozenset(["Will Marsh", "Rose Table", "王小明"]), frozenset(["S-4321"]))


def hidden(text):
    return (
        NameHider([AUTHOR, OTHERS], "Read the table.", ["it rose, and will"] * 5)
        .hidden(text, AUTHOR)
        .replace(BLANK, "*")
    )


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("by zoe o’dowd; Zoe\u0308's idea", "by * *; *'s idea"),
        ("ZoeODowd_data.csv, 12345_run.csv", "*_data.csv, *_run.csv"),
        ("ask Marsh, will marsh or Rose Table", "ask *, * * or * *"),
        ("thanks to marsh, and to Will", "thanks to *, and to *"),
        ("#0012345, s-4321, z.dowd, me@home.example", "#*, *, *, *"),
        ("student_id = '7'", "student_id = '*'"),
        ("/home/zd99/a.csv C:\\Users\\zd99\\a.csv", "/home/*/a.csv C:\\Users\\*\\a.csv"),
        ("我是王小明。", "我是*。"),
        ("问小明", "问*"),
    ],
)
def test_names_and_ids_are_blanked(typed, shown):
    assert hidden(typed) == shown


def test_ordinary_words_and_numbers_stay():
    text = "Table 7 shows that the error rose to 0.12345, and it will fall. The id column is dropped."
    assert hidden(text) == text
