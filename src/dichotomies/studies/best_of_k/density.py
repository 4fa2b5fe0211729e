"""Figure 2 of Melnikov and Hüllermeier: the test accuracy of many random trees."""

from dichotomies.datasets.dataset import Dataset, stratified_folds
from dichotomies.evaluation.folds import Fold
from dichotomies.files import Row
from dichotomies.seeds import seed_for
from dichotomies.structure.selection import candidates
from dichotomies.studies.best_of_k.cells import accuracy_of, nodes_of


def score_random_trees(
    dataset: Dataset, learner: str, trees: range, one_hot: str, engine: str, prediction: str
) -> list[Row]:
    """A stratified third of the rows is held out. Both learners get the same trees."""
    fold = Fold.whole(dataset, one_hot=one_hot).holding_out(stratified_folds(dataset.y, 3), 0)
    nodes, about = nodes_of(fold, learner, engine, prediction), {"dataset": dataset.name}
    drawn = candidates(nodes.classes, seed_for(dataset.name, "density"))
    return [
        about | {"learner": learner, "tree": number, "accuracy": accuracy_of(tree, nodes, fold)}
        for number, tree in zip(trees, drawn, strict=False)
    ]
