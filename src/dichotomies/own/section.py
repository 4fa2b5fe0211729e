"""A user's own datasets: the advice, the ranking, the winner's errors and the tree of classes."""

import json
import re
import shlex
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.ranking import MODEL, ranking_on_folds, with_sampling_error
from dichotomies.own import figures
from dichotomies.own.advice import rivals, scored
from dichotomies.own.methods import MODELS, SCALED
from dichotomies.own.stability import STABLE_SHARE, recurrence
from dichotomies.report import plots
from dichotomies.report.labels import figure_labels, short
from dichotomies.report.model import Blocks, Command, Figure, Heading, Notice, Paragraph, Summary
from dichotomies.report.ranking import cost_figure, ranking_table, titled
from dichotomies.report.stored import Run
from dichotomies.report.tables import Column, plain_table
from dichotomies.report.text import MISSING, number, p_value, span
from dichotomies.tree import Dichotomy

Model = tuple[str, str]  # a learner and a method
Rows = Callable[[str], pd.DataFrame]  # one dataset's part of a stored table
_FOLDINGS = {
    "groups": ", which keep each group whole",
    "order": ", each trained on the past and tested on what follows",
    "blocks": " of consecutive rows",
}
MOST_ERRORS = 15
MOST_NAMED = 4  # classes on one side of a split


def section(run: Run) -> Blocks:
    settings = run.config["own"]
    metric = settings.get("metric", "accuracy")
    for dataset in run.read("own/datasets").itertuples():
        name, rows = dataset.dataset, partial(_rows, run, dataset.dataset)
        table, confusion = ranking_on_folds(rows("scores"), metric), rows("confusion")
        table = with_sampling_error(table, metric, _of(confusion, table.index[0])["rows"].sum())
        facts, saved = rows("described"), [*rows("saved").set_index(MODEL).index]
        file = "".join(facts.loc[facts["kind"] == "file", "name"]) or name
        advice: dict[str, str] = next(iter(rows("advice").to_dict("records")), {})
        if advice:
            yield from map(Summary, advice["text"].splitlines())
        else:  # earlier versions stored none
            best = f"{title_of(*table.index[0])}, with {scored(table, metric)}"
            kept = "".join(f" The saved model is {title_of(*model)}." for model in saved)
            yield Summary(f"On {file} the best method is {best}. {rivals(table)}{kept}")
        if saved:
            path = shlex.quote(f"results/{run.config['run']}/{MODELS}/{name}.skops")
            yield Command(f"dichotomies --predict new.csv --model {path} --output predictions.csv")
        yield Heading(f"{file}: {dataset.instances:,} rows, {dataset.classes} classes")
        yield from _warnings(facts.loc[facts["kind"] == "warning", "text"], advice.get("text", ""))
        folding = advice.get("folding", "groups" if "group" in set(facts["kind"]) else "")
        folds = f"{settings['folds']} folds{_FOLDINGS.get(folding, '')}"
        yield from _ranking(name, table, metric, folds)
        for row in rows("left_out").itertuples():
            yield Paragraph(f"Left out: {title_of(row.learner, row.method)}. {row.reason}")
        shown = figure_labels(json.loads(advice.get("class_order") or "null") or _labels(rows))
        for model in dict.fromkeys([table.index[0], *saved]):
            stem = name if model == table.index[0] else f"{name}_saved"
            yield from _errors(stem, title_of(*model), _of(confusion, model), shown)
        yield from _explanation(name, rows, METRICS[metric].title)
        yield from _tree(name, rows, table.index, saved, shown)
        if len(columns := facts[~facts["kind"].isin(["file", "warning"])]):
            columns = columns.set_index(["name", "text"]).rename_axis(["column", "became"])
            yield plain_table(f"columns_{name}", f"The columns of {file}.", columns[[]])


def _rows(run: Run, dataset: str, table: str) -> pd.DataFrame:
    """The table may be empty or absent."""
    rows = run.read(f"own/{table}", ["dataset", *MODEL, "structure", "kind", "name", "text"])
    return rows[rows["dataset"] == dataset].fillna({"name": "", "text": "", "class_order": ""})


def _of(rows: pd.DataFrame, model: Model) -> pd.DataFrame:
    return rows[(rows["learner"] == model[0]) & (rows["method"] == model[1])]


def _labels(rows: Rows) -> list[str]:
    """The classes that were tested, and then those that only a tree has."""
    confusion, trees = rows("confusion"), map(Dichotomy.from_newick, rows("trees")["structure"])
    tested = {*confusion["truth"], *confusion["predicted"]}
    others = {label for tree in trees for label in tree.classes} - tested
    return [*sorted(tested, key=_natural), *sorted(others)]


def _natural(label: str) -> tuple[str, str]:
    """Sorts 2 before 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), label), label


def _warnings(texts: pd.Series, advice: str) -> Blocks:
    yield from (Notice(f"Warning: {text}") for text in texts)
    if any("`" in text for text in [*texts, advice]):
        yield Paragraph(
            "On the command line these options are flags, as in --missing NA or --group-by COLUMN. "
            "In a config file they stand beside the file's path."
        )


def _ranking(name: str, table: pd.DataFrame, metric: str, folds: str) -> Blocks:
    title, is_scored = METRICS[metric].title, table[metric].notna()
    table = table.assign(units=1, p=table["p"].where(is_scored & (table["place"] > 1)))
    tests = [
        Column("95% interval", "low high", span),
        Column("p", "p", partial(p_value, least=0.001)),
        Column("significantly worse", "p tied", _is_worse),
        Column("seeds", "seeds", str),
    ]
    caption = (
        f"Methods by {title}: means over seeds and {folds}. The intervals and the paired t-tests "
        "against the best allow for the folds' overlapping training rows (Nadeau and Bengio). They "
        "are rough, and not adjusted for the number of methods; the winner's score is slightly "
        "optimistic, since it was picked for that score."
    )
    if SCALED in table.index.get_level_values("learner"):
        caption += f" For {SCALED}, the columns are put on one scale inside each fold."
    yield replace(ranking_table(f"ranking_{name}", caption, table, metric, tests), folded=False)
    caption = (
        f"The {title} and the cost on {name}. Lines are 95% intervals, and grey methods are "
        "significantly worse than the best."
    )
    methods = titled(table.assign(value=table[metric], grey=~table["tied"])[is_scored])
    yield replace(cost_figure(f"cost_{name}", caption, methods, title), opening=True)


def _is_worse(p: float, tied: bool) -> str:
    return MISSING if pd.isna(p) else "no" if tied else "yes"


def _errors(name: str, model: str, confusion: pd.DataFrame, shown: Mapping[str, str]) -> Blocks:
    pairs = confusion.set_index(["truth", "predicted"])[["rows"]]
    counts = pairs["rows"].unstack(fill_value=0).reindex(shown, columns=shown, fill_value=0)
    hits = pd.Series(counts.to_numpy().diagonal(), counts.index)
    sizes, predicted = counts.sum(axis=1), counts.sum(axis=0)
    classes = pd.DataFrame({"rows": sizes, "precision": hits / predicted, "recall": hits / sizes})
    if any(short(label) != text for label, text in shown.items()):
        classes["in figures"] = [text.split()[0] for text in shown.values()]
    caption = (
        f"How {model} fares on each class, over one seed's test folds. A class that is never "
        "predicted has no precision."
    )
    yield plain_table(f"classes_{name}", caption, classes.rename_axis("class"))
    caption = f"Test rows by true and predicted class for {model}, over one seed's folds."
    yield Figure(f"confusion_{name}", caption, figures.confusions(counts, shown))
    errors = pairs.query("truth != predicted and rows > 0").nlargest(MOST_ERRORS, "rows")
    if len(errors):
        yield plain_table(f"errors_{name}", "Its most frequent errors.", errors)


def _explanation(name: str, rows: Rows, metric: str) -> Blocks:
    if len(columns := rows("importance")):
        caption = (
            f"What the saved method loses in {metric} on held-out rows when one column is "
            "shuffled. Columns that stand in for each other can all look unimportant."
        )
        yield Figure(f"importance_{name}", caption, figures.importance(columns, metric))
    if len(points := rows("calibration")):
        caption = (
            "How often the saved method is right on held-out rows, against the probability that "
            "it gives its answer. On the diagonal, its probabilities can be taken at their word."
        )
        yield Figure(f"calibration_{name}", caption, figures.calibration(points))


def _tree(
    name: str, rows: Rows, ranked: pd.Index, saved: list[Model], shown: Mapping[str, str]
) -> Blocks:
    """That of the resampled method or, if there is none, of the best method that has one."""
    trees, resampled = rows("trees"), rows("resampled")
    with_tree = resampled if len(resampled) else trees
    if not (model := next((each for each in ranked if len(_of(with_tree, each))), None)):
        return
    (tree,), title = map(Dichotomy.from_newick, _of(trees, model)["structure"]), title_of(*model)
    yield Paragraph(
        f"The tree below is the saved model, {title}."
        if model in saved
        else f"The tree below is not the saved model. It is that of {title}, and shows which "
        "classes the data sets apart."
    )
    caption = f"The tree of {title}, fitted on all rows."
    if len(resampled):
        shares = recurrence(tree, [*map(Dichotomy.from_newick, resampled["structure"])])
        yield _stability(shares, len(resampled))
        caption += (
            " It is the best method that derives one tree from the data, where Best-of-K picks "
            "among random ones. Each split shows how often it recurs with resampled rows and a "
            "new seed."
        )
        yield Figure(f"tree_{name}", caption, figures.tree(tree, shares, shown))
        yield from _splits(name, tree, shares, rows("split_importance"))
    else:
        if len(tree.classes) > 2:
            yield Notice("Whether this tree of classes is stable was not measured.")
        yield Figure(f"tree_{name}", caption, plots.tree(tree, shown=shown))
    yield Paragraph(f"As Newick: {tree.to_newick()}")


def _stability(shares: list[float], resamples: int) -> Paragraph | Notice:
    stable = sum(share >= STABLE_SHARE for share in shares)
    test = f"recurred in at least {STABLE_SHARE:.0%} of {resamples} resamples of the rows"
    if stable == len(shares):
        return Paragraph(f"The tree of classes is stable: all its {stable} splits {test}.")
    return Notice(
        f"The tree of classes is not stable: {stable} of its {len(shares)} splits {test}. "
        "Other rows or another seed give another tree, so do not read a dashed split as a "
        "finding about the classes."
    )


def _splits(name: str, tree: Dichotomy, shares: list[float], columns: pd.DataFrame) -> Blocks:
    sides = ["one side", "the other"]
    splits = pd.DataFrame(tree.splits(), columns=sides).map(_side).assign(recurs=shares)
    caption = "Its splits, the root first."
    if len(columns):
        top = columns[columns["importance"] >= 0.005].sort_values("importance", ascending=False)
        texts = top["column"] + " (" + top["importance"].map(number) + ")"
        named = texts.groupby(top["split"]).agg(lambda each: ", ".join(each[:3]))
        splits["columns that matter"] = named.reindex(splits.index, fill_value="")
        caption += " A column's figure is the held-out accuracy lost by shuffling it."
    yield plain_table(f"splits_{name}", caption, splits.set_index(sides), ".0%")


def _side(classes: frozenset[str]) -> str:
    labels = sorted(classes, key=_natural)
    rest = f" and {len(labels) - MOST_NAMED} more" if len(labels) > MOST_NAMED else ""
    return ", ".join(labels[:MOST_NAMED]) + rest
