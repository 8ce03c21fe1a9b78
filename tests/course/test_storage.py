"""Stored records are read back whole, or said to be damaged."""

import pytest

from course_utils.course.errors import CourseError
from course_utils.course.storage import read_record, write_record
from course_utils.intake.ledger import RECEIPT_FILE, Attempt, Basis, File, FileKind, Ledger, read_receipt


def test_a_record_comes_back_as_it_was(tmp_path):
    ledger = Ledger([Attempt([File("Zoë.ipynb", FileKind.NOTEBOOK)], "zoe", Basis.PATH)], ["abc"])
    write_record(tmp_path / "ledger.json", ledger)
    assert read_record(Ledger, tmp_path / "ledger.json") == ledger


def test_a_ledger_with_an_unknown_value_is_damaged(tmp_path):
    (tmp_path / "ledger.json").write_text('{"format": 1, "attempts": [{"files": [], "basis": "luck"}]}')
    with pytest.raises(CourseError, match=r"ledger\.json is damaged"):
        read_record(Ledger, tmp_path / "ledger.json")


@pytest.mark.parametrize("stored", [b"", b"[]", b"{}", b"\xff", b'{"format": 1, "name": 7}'])
def test_a_damaged_receipt_costs_only_its_student(tmp_path, stored):
    (tmp_path / RECEIPT_FILE).write_bytes(stored)
    assert "damaged" in read_receipt(tmp_path).problem


def test_a_receipt_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / RECEIPT_FILE).write_text('{"format": 2}')
    with pytest.raises(CourseError, match="newer release"):
        read_receipt(tmp_path)
