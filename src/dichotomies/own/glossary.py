"""The words of a user's report."""

import re
from collections.abc import Iterable, Iterator

# A pattern for the methods and the columns of scores that call for an entry, and the entry.
_TERMS = [
    ("accuracy", "Accuracy", "The share of rows that get the right class."),
    (
        "balanced",
        "Balanced accuracy",
        "The mean of the classes' recalls, so rare ones count fully.",
    ),
    ("f1", "Macro F1", "The mean over the classes of a score that joins precision and recall."),
    (
        "log_loss",
        "Log-loss",
        "A penalty for giving the true class a low probability. Less is better.",
    ),
    ("steps", "Steps", "By how many places in the classes' order a prediction misses."),
    ("", "Precision", "Of the rows that are predicted as a class, the share that belong to it."),
    ("", "Recall", "Of a class's rows, the share that are predicted as it."),
    ("", "Chance", "The best score of a guess that knows only how common each class is."),
    ("", "Fold", "A part of the rows, which is held out to test a model trained on others."),
    ("", "Seed", "One repeat of a method that draws random numbers."),
    ("", "p", "How often two equally good methods would differ this much on such folds."),
    ("", "Tree of classes", "It splits the classes in two, again and again, by a model each time."),
    (r"Bo\d", "Best-of-K", "As Bo10: of K random trees, the one that fits the training rows best."),
    (".*RPND", "RPND", "A tree whose splits each grow round a random pair of classes."),
    (".*rDAB", "rDAB_r", "A network that counts patterns of bits. H_rDAB_r is a tree of them."),
    ("RBF", "RBF SVC", "A support vector machine with a Gaussian kernel."),
]


def terms(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    text = "\n".join(names)
    return ((term, meaning) for mark, term, meaning in _TERMS if re.search(f"(?m)^{mark}", text))
