import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy.stats import chisquare

from dichotomies import Dichotomy, sample_dichotomy


def test_sampler_is_uniform_over_all_105_trees_on_five_classes():
    rng = np.random.default_rng(0)
    counts = Counter(sample_dichotomy(range(5), rng) for _ in range(5250))
    assert len(counts) == 105
    assert chisquare(list(counts.values())).pvalue > 0.01


def test_order_of_children_does_not_matter():
    tree = Dichotomy.from_nested((3, (1, (2, 4))))
    assert {tree} == {Dichotomy.from_nested((((4, 2), 1), 3))}
    assert tree != Dichotomy.from_nested((1, (3, (2, 4))))
    assert tree.splits() == [({1, 2, 4}, {3}), ({1}, {2, 4}), ({2}, {4})]
    with pytest.raises(AttributeError):
        tree.classes = ()


@given(st.sets(st.text(), min_size=1, max_size=12), st.integers(0, 99))
def test_any_labels_survive_every_form(labels, seed):
    tree = sample_dichotomy(labels, seed)
    assert set(tree.classes) == labels
    assert len(tree.splits()) == len(labels) - 1
    assert Dichotomy.from_newick(tree.to_newick()) == tree
    assert Dichotomy.from_nested(tree.to_nested()) == tree
    assert eval(repr(tree)) == tree


def test_deep_trees_need_no_recursion():
    nested = 0
    for label in range(1, 3000):
        nested = (nested, label)
    tree = Dichotomy.from_nested(nested)
    assert pickle.loads(pickle.dumps(tree)) == Dichotomy.from_newick(tree.to_newick(), label=int)


def test_newick_from_other_programs():
    tree = Dichotomy.from_newick("( (a:0.1, 'b c':2e-3)95:1 [note], d )root;\n")
    assert tree == Dichotomy.from_nested((("a", "b c"), "d"))


@pytest.mark.parametrize(
    "text", ["", "(a,b", "(a,b));", "(a,,b);", "(a b,c);", "a,b;", "(a,b);(c,d);"]
)
def test_broken_newick_is_refused(text):
    with pytest.raises(ValueError, match="Not Newick"):
        Dichotomy.from_newick(text)


@pytest.mark.parametrize(
    ("nested", "cause"), [((1, 2, 3), "two children"), ((1, (1, 2)), "only once")]
)
def test_other_trees_are_refused(nested, cause):
    with pytest.raises(ValueError, match=cause):
        Dichotomy.from_nested(nested)


def test_drawing_shows_labels_as_text():
    labels = ["$\\oops$", "a_b", "ü"]
    ax = sample_dichotomy(labels, 0).draw(Figure().subplots())
    ax.figure.draw_without_rendering()
    assert sorted(text.get_text() for text in ax.texts) == labels
