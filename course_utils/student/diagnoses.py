"""Messages that both the answer key and the shipped code give."""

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
_SPELLING = "scikit-learn uses the American spelling, without a u: `n_neighbors`, `kneighbors`."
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
    "argument 'n_neighbours'": _SPELLING,
    "attribute 'kneighbours'": _SPELLING,
    "is not defined": (
        "Python does not know that name. Check its spelling and capitals, and put quotes round text. "
        "If the name comes from a cell above, run the notebook again from the top."
    ),
}


def note_on_error(text: str) -> str:
    return next((note for sign, note in ERROR_NOTES.items() if sign in text.lower()), "")


# Found by comparing the answer with the result of a wrong method.
MISTAKES = {
    "no_root": "That is the squared distance. One step is left.",
    "no_squaring": "You added the differences without squaring them. Square each one before you add.",
    "root_of_unsquared": "You took the root of the plain differences. Square each one before you add.",
    "last_feature_missed": "The last feature is left out. Every feature adds one squared difference.",
    "sample_std": "You divided by n − 1, as pandas does. `StandardScaler` divides by n.",
    "variance_for_std": "You used the variance. The standard deviation is its square root.",
    "not_divided": "You subtracted the mean, which is the first step. The spread has not been used yet.",
    "sign_flipped": "The sign is the wrong way round. A value below the mean has a negative z-score.",
    "recall_for_precision": (
        "That is the recall. Precision divides by the column: all the samples *predicted* as the class."
    ),
    "precision_for_recall": (
        "That is the precision. Recall divides by the row: all the samples that *truly* are the class."
    ),
    "other_class": "That is the figure for the other class. Look again at which class is asked for.",
    "percent": "That is a percentage. Give a fraction between 0 and 1.",
    "accuracy_for_error": "That is the accuracy, the share of right predictions. The error rate is the rest.",
    "error_for_accuracy": "That is the error rate, the share of wrong predictions. Accuracy is the rest.",
    "transposed": "Rows and columns are swapped. A row is a true class, and a column is a predicted class.",
}
