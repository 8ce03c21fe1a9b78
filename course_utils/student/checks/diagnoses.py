"""The messages for slips and errors that can happen in any lesson."""

import re
from collections.abc import Mapping

# Found from the answer's form alone, in any exercise.
SLIPS = {
    "decimal_comma": (
        "Python reads `0,95` as two numbers, 0 and 95. "
        "Write decimals with a point, as in `0.95`, and thousands with no comma, as in `1200`."
    ),
    "number_for_name": (
        "That is a number, and the question asks for a name. Give the name, in quotes. "
        "The names beside a pandas column are its `.index`."
    ),
    "print_for_return": (
        "Your function prints its result but does not hand it back. "
        "`print` only shows a value; `return` gives it to the code that called the function."
    ),
    "borrowed": (
        "This hands the work to scikit-learn or SciPy, so it earns nothing here. "
        "Build it from plain Python and NumPy."
    ),
    "rounded": "Your result is right but for rounding. Keep all its digits, with no `round` or `int`.",
    "kept_between_calls": (
        "The results of earlier calls are still in your list. Start it *inside* the function, "
        "so that each call begins with an empty one."
    ),
    "not_called": (
        "A function or a class is named but never called. Put round brackets after its name, "
        "as in `values.mean()` or `StandardScaler()`."
    ),
}
OFF = "Your function runs, but its result is off."
STOPPED = "Your function stopped with an error."
SAME_RESULT = (
    "It gives the same result on inputs that should give different ones. "
    "Follow the example line by line, and find where the input stops making a difference. "
    "Among the many causes are a value written into the code, `is` for `==`, `//` for `/`, and no `axis`."
)
CARET = "In Python `^` is not a power. Write `**`, as in `3 ** 2`."
PERCENT_SIGN = "In Python `%` does not mean per cent. Write 75% as `0.750`."
_NOT_CALLED = SLIPS["not_called"]

# By a pattern in an error's text, whether a cell raised it or a function that a check called.
# The first that fits is used. A note says only what must be true of any error that fits, and asks the rest.
ERROR_NOTES = {
    r"ellipsis(?! \()": (
        "Something here is still the dots `...`. If it is an earlier answer, finish and run that exercise. "
        "If it is your own numbers, type your student ID near the top, and run the cells again from there."
    ),
    # Python cannot read the cell.
    "leading zeros in decimal": (
        'A whole number cannot start with 0. If it is an ID, put it in quotes, as in `"00123"`. '
        "If it follows a decimal comma, write a point instead, as in `1.05`."
    ),
    "invalid character '[“”‘’]": (
        'Those are curly quotes, as a word processor makes them. Delete them, and type straight ones: `"`.'
    ),
    "invalid (non-printable )?character": (
        "That line has a character that Python does not know, perhaps from pasting. Type the line afresh, "
        "with `-` for minus, `*` for times and `** 2` for a square."
    ),
    "was never closed|unexpected EOF|EOF in multi-line statement": (
        "A bracket is opened and never closed. Count the brackets on that line: they come in pairs."
    ),
    "incomplete input": (
        "The cell ends before its last line is finished. Is a bracket opened and never closed, "
        "or is there nothing under a line that ends in `:`?"
    ),
    r"unmatched '|does not match opening": (
        "A closing bracket has no partner of its own kind. Count the brackets on that line."
    ),
    "unterminated .*string": "Some text has its opening quote but no closing one.",
    "expected an indented block": (
        "The lines under `def`, `for` or `if` must be indented: start each with four more spaces."
    ),
    "unexpected indent|unindent does not match|inconsistent use of tabs": (
        "The spaces at the start of that line are off. Lines that belong together start at the same place, "
        "and only a line that ends in `:` is followed by four more spaces."
    ),
    "'return' outside function": "`return` must be inside the function. Indent it, like the lines above it.",
    "expected ':'": "A line that starts with `def`, `for`, `if`, `else` or `while` must end in a colon.",
    "meant '=='": "One `=` gives a value to a name. To compare two values, write `==`.",
    "invalid syntax": (
        "Python cannot read that line. Text needs quotes, the items of a list need commas between them, "
        "and brackets come in pairs."
    ),
    # Names and calls.
    "is not defined": (
        "Python does not know that name. Check its spelling and capitals, and put quotes round text. "
        "A function may need its library in front, as in `math.sqrt`. "
        "If the name comes from a cell above, run the notebook again from the top."
    ),
    "cannot access local variable": (
        "A name is used before it has a value. Give it one first, inside the function: "
        "a total starts at 0, above its loop."
    ),
    r"for \^|bitwise_xor|perform 'r?xor": CARET,
    r"'(builtin_function_or_method|method|function)'(?! object is not callable)": _NOT_CALLED,
    r"_validate_params|provide an instance|instead of (an instance|a class)|is a class, not an instance": (
        _NOT_CALLED
    ),
    r"\b(fit|fit_transform|predict|transform|score)\(\) missing \d": (
        "That call is one argument short. If you gave them all, was the model or scaler made without "
        "its round brackets? `StandardScaler` is only a name; `StandardScaler()` makes one."
    ),
    r"\(\) (missing \d+ required|takes .* positional argument)": (
        "A function was given too few or too many arguments. Compare the call with its `def` line, "
        "and keep each `def` line as the notebook gave it."
    ),
    "object is not callable": (
        "Round brackets follow something that is not a function. Picking an item takes square ones. "
        "Or have you used a function's name, such as `sum` or `min`, for a value?"
    ),
    "NoneType": (
        "Something here is `None`. `.sort()` and `.append()` change a list and give back `None`, "
        "so do not store their result. A function without `return` gives `None` too."
    ),
    # One kind of value in the place of another.
    r"'(numpy.ndarray|list)' object has no attribute "
    r"'(i?loc|columns|iterrows|values|to_numpy|value_counts)'": (
        "That works only on a pandas table, and this is an array or a list. Use plain square brackets: "
        "`X[i]` is row `i`, and in an array `X[:, j]` is column `j`."
    ),
    "'numpy.ndarray' object has no attribute 'index'": (
        "An array has no `.index`. Its positions are `range(len(...))`. "
        "To find where one value is, make a list first: `list(...).index(value)`."
    ),
    r"'numpy.ndarray' object has no attribute '(count|append|remove|pop)'": (
        "A list can do that, but an array cannot. `list(...)` makes a list from an array."
    ),
    r"'list' object has no attribute '(shape|mean|std|sum|arg\w+|min|max|reshape)'"
    r"|for (-|/|\*\* or pow\(\)): 'list'|indices must be integers or slices, not (list|tuple)"
    r"|only integer scalar arrays": (
        "Something that needs an array was tried on a list, or on one number. "
        "`np.array(...)` makes an array from a list."
    ),
    r"are valid indices|indices must be (of )?integer|used as indices must be": (
        "A position in square brackets must be a whole number, and this one is not. Print it, to see where "
        "it came from. `range(len(...))` gives every position."
    ),
    r"(int|float)\d*' object is not iterable": (
        "One number stands where several are needed. Was one row given in place of a table of rows? "
        "Or is it a loop over a length? That is written `for i in range(len(...))`."
    ),
    r"invalid index to scalar|(int|float)\d*' object is not subscriptable|too many indices": (
        "There is one index too many: what stands before the square brackets has no rows or items to pick."
    ),
    r"arrays can be converted to Python scalars": (
        "A whole array was given where one number is needed. `math.sqrt`, `int` and `float` take one number; "
        "`np.sqrt` takes an array."
    ),
    "truth value of (an array with more|an empty array|a Series|a DataFrame)": (
        "`if`, `not`, `and` and `or` need a single `True` or `False`, and got a whole array. "
        "To ask whether it is empty, write `len(...) == 0`. Otherwise compare one pair at a time in a "
        "loop, or join comparisons with `&`, each in its own brackets."
    ),
    r"operand type.*'(numpy\.)?str_?'|loop with signature.*dtype\('<U"
    r"|could not convert string|literal for int"
    r"|resolved dtypes are not compatible|with flexible type|not supported for dtype 'str": (
        "Words are being treated as numbers. They cannot be added, subtracted or turned into an `int`, "
        "but you can compare them with `==` and `!=`, and count them."
    ),
    "Cannot interpret '.*' as a data type": (
        "A shape goes in its own pair of brackets, as in `np.zeros((2, 3))`."
    ),
    "math domain error|expected a (nonnegative|positive) input": (
        "A function from `math` got a number that it cannot take, such as one below 0 for `math.sqrt`. "
        "Print what is inside its brackets."
    ),
    "could not be broadcast": (
        "Two arrays of different shapes were combined. Print the `.shape` of each. "
        "Is one a whole table where one row was meant, or is an `axis` wrong?"
    ),
    "index out of range|is out of bounds": (
        "A position is past the end. Positions run from 0 to one less than the length, and an empty list "
        "has none. Does your code expect a fixed size?"
    ),
    "(not enough|too many) values to unpack": (
        "The number of names before `=`, or after `for`, differs from the number of items. "
        "Does your code expect a fixed size?"
    ),
    "of an empty sequence|(arg|argument) is (an )?empty": "The list to choose from is empty.",
    "^KeyError": (
        "That key or column name is not there. Check its spelling. In a dictionary of counts, "
        "a key needs a first value before you add to it: `counts.get(key, 0) + 1`."
    ),
    # scikit-learn
    "expected 2d array": (
        "scikit-learn wants a table of rows, even for one row, and you gave it a flat list. "
        "Use two pairs of brackets, as in `[[1.0, 2.0]]`."
    ),
    "should have at least 1 dimension|cannot be considered a valid collection": (
        "scikit-learn got one value where it wants rows of data. Was that meant as an option? "
        "Give an option with its name, as in `random_state=0`."
    ),
    "is not fitted yet": "This model or scaler has not seen any data. Call its `fit` first.",
}


def note_on_error(text: str, lessons_notes: Mapping[str, str]) -> str:
    """Return the first note that fits an error's text, or "". The lesson's notes are tried first.

    `NameError: name 'x' is not defined` gets the note under `is not defined`.
    """
    lessons_patterns = [(re.escape(piece), note) for piece, note in lessons_notes.items()]
    for pattern, note in [*lessons_patterns, *ERROR_NOTES.items()]:
        if re.search(pattern, text, re.IGNORECASE):
            return note
    return ""
