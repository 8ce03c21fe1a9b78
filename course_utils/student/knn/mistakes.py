"""What to say of the named mistakes that both the keys and the drills know."""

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
