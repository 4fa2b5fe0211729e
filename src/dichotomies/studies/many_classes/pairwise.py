"""scikit-learn's SVC, with scores for each class that are affordable among hundreds of classes."""

from copy import copy

import numpy as np
from scipy import sparse
from sklearn.svm import SVC

from dichotomies.validation import inputs
from dichotomies.validation.inputs import Floats, Matrix


class BatchedSVC(SVC):
    def decision_function(self, X: Matrix) -> Floats:
        """As SVC's, which would hold all rows' margins at once and loop over the pairs."""
        by_pair = copy(self).set_params(decision_function_shape="ovo")
        ones = sparse.eye_array(len(self.classes_), format="csr")
        first, second = (ones[side] for side in np.triu_indices(len(self.classes_), 1))
        scores = []
        for rows in inputs.batches(X, 100):
            margins = SVC.decision_function(by_pair, rows)
            leads = margins @ (first - second)
            votes = (margins >= 0) @ first + (margins < 0) @ second
            scores.append(votes + leads / (3 * (abs(leads) + 1)))
        return np.vstack(scores)
