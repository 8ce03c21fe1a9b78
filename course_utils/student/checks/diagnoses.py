"""What to say of the slips and errors that can happen in any lesson."""

from collections.abc import Mapping

# Found from the answer's form alone, in any exercise.
SLIPS = {
    "decimal_comma": (
        "Python reads `0,95` as two numbers, 0 and 95. "
        "Write decimals with a point, as in `0.95`, and thousands with no comma, as in `1200`."
    ),
    "number_for_name": "That is a number, and the question asks for a name. Give the name, in quotes.",
    "print_for_return": (
        "Your function prints its result but does not hand it back. "
        "`print` only shows a value; `return` gives it to the code that called the function."
    ),
    "borrowed": (
        "This hands the work to scikit-learn or SciPy, so it earns nothing here. "
        "Build it from plain Python and NumPy."
    ),
}

# Found in an error's text, whether a cell raised it or a function that a check called.
ERROR_NOTES = {
    "ellipsis": "Something here is still the dots `...`. Finish and run the exercise that it comes from.",
    "expected 2d array": (
        "scikit-learn wants a table of rows, even for one row, and you gave it a flat list. "
        "Use two pairs of brackets, as in `[[1.0, 2.0]]`."
    ),
    "leading zeros in decimal": f"Is there a decimal comma? {SLIPS['decimal_comma']}",
    "invalid syntax": (
        "Python cannot read that line. Text needs quotes, the items of a list need commas between them, "
        "and brackets come in pairs."
    ),
    "is not fitted yet": "This model or scaler has not seen any data. Call its `fit` first.",
    "is not defined": (
        "Python does not know that name. Check its spelling and capitals, and put quotes round text. "
        "If the name comes from a cell above, run the notebook again from the top."
    ),
}


def note_on_error(text: str, lessons_notes: Mapping[str, str]) -> str:
    """`NameError: name 'x' is not defined` gets the note under `is not defined`. The lesson's come first."""
    notes = [*lessons_notes.items(), *ERROR_NOTES.items()]
    return next((note for sign, note in notes if sign.lower() in text.lower()), "")
