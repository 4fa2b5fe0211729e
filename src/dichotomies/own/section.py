"""A user's own datasets: the advice, the ranking, the winner's errors and the tree of classes."""

import json
import re
import shlex
from collections.abc import Mapping

import pandas as pd

from dichotomies.evaluation.methods import title_of
from dichotomies.evaluation.metrics import METRICS
from dichotomies.evaluation.ranking import MODEL, ranking_on_folds, with_sampling_error
from dichotomies.files import read_rows
from dichotomies.own import figures
from dichotomies.own.advice import rivals, scored
from dichotomies.own.methods import MODELS, SCALED
from dichotomies.own.stability import STABLE_SHARE, recurrence
from dichotomies.report import plots
from dichotomies.report.labels import figure_labels
from dichotomies.report.model import (
    Blocks,
    Command,
    Figure,
    Heading,
    Notice,
    Panel,
    Paragraph,
    Summary,
    Table,
)
from dichotomies.report.ranking import cost_figure
from dichotomies.report.stored import Run, stored_file
from dichotomies.report.tables import plain_table
from dichotomies.report.text import number, p_value, seconds
from dichotomies.tree import Dichotomy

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
        name = dataset.dataset
        table = ranking_on_folds(_rows(run, "scores", name), metric)
        confusion = _rows(run, "confusion", name)
        table = with_sampling_error(table, metric, _of(confusion, table.index[0])["rows"].sum())
        facts, saved = _texts(run, "described", name), _texts(run, "saved", name)
        saved = [*saved.set_index(MODEL).index]
        file = "".join(facts.loc[facts["kind"] == "file", "name"]) or name
        advice: dict[str, str] = next(iter(_texts(run, "advice", name).to_dict("records")), {})
        if advice:
            yield from (Summary(paragraph) for paragraph in advice["text"].splitlines())
        else:  # earlier versions stored none
            best = f"{title_of(*table.index[0])}, with {scored(table, metric)}"
            kept = "".join(f" The saved model is {title_of(*model)}." for model in saved)
            yield Summary(f"On {file} the best method is {best}. {rivals(table)}{kept}")
        if saved:
            path = shlex.quote(f"results/{run.config['run']}/{MODELS}/{name}.skops")
            command = f"dichotomies --predict new.csv --model {path} --output predictions.csv"
            yield Command(command)
        yield Heading(f"{file}: {dataset.instances:,} rows, {dataset.classes} classes")
        yield from _warnings(facts.loc[facts["kind"] == "warning", "text"], advice.get("text", ""))
        folding = advice.get("folding", "groups" if "group" in set(facts["kind"]) else "")
        yield from _ranking(
            name, table, metric, f"{settings['folds']} folds{_FOLDINGS.get(folding, '')}"
        )
        for row in _texts(run, "left_out", name).itertuples():
            yield Paragraph(f"Left out: {title_of(row.learner, row.method)}. {row.reason}")

        labels = sorted({*confusion["truth"], *confusion["predicted"]}, key=_natural)
        trees, resampled = _rows(run, "trees", name), _rows(run, "resampled", name)
        labels += sorted(
            {c for t in trees["structure"] for c in Dichotomy.from_newick(t).classes} - {*labels}
        )
        shown = figure_labels(json.loads(advice.get("class_order") or "null") or labels)
        for model in dict.fromkeys([table.index[0], *saved]):
            stem = name if model == table.index[0] else f"{name}_saved"
            yield from _errors(stem, title_of(*model), _of(confusion, model), shown)
        yield from _explanation(run, name, metric)
        with_tree = resampled if len(resampled) else trees
        for model in [model for model in table.index if len(_of(with_tree, model))][:1]:
            (tree,) = map(Dichotomy.from_newick, _of(trees, model)["structure"])
            others = map(Dichotomy.from_newick, resampled["structure"])
            yield Paragraph(
                f"The tree below is the saved model, {title_of(*model)}."
                if model in saved
                else f"The tree below is not the saved model. It is that of {title_of(*model)}, "
                "and shows which classes the data sets apart."
            )
            columns = _rows(run, "split_importance", name)
            yield from _tree(name, title_of(*model), tree, list(others), shown, columns)
        if len(columns := facts[~facts["kind"].isin(["file", "warning"])]):
            columns = columns.rename(columns={"name": "column", "text": "became"})
            columns = columns.set_index(["column", "became"])[[]]
            yield plain_table(f"columns_{name}", f"The columns of {file}.", columns)


def _explanation(run: Run, name: str, metric: str) -> Blocks:
    if len(columns := _rows(run, "importance", name)):
        caption = (
            f"What the saved method loses in {METRICS[metric].title} on held-out rows when one "
            "column is shuffled. Columns that stand in for each other can all look unimportant."
        )
        yield Figure(
            f"importance_{name}", caption, figures.importance(columns, METRICS[metric].title)
        )
    if len(points := _rows(run, "calibration", name)):
        caption = (
            "How often the saved method is right on held-out rows, against the probability that "
            "it gives its answer. On the diagonal, its probabilities can be taken at their word."
        )
        yield Figure(f"calibration_{name}", caption, figures.calibration(points))


def _rows(run: Run, table: str, dataset: str) -> pd.DataFrame:
    rows = run.read(f"own/{table}", ["dataset", *MODEL, "structure"])
    return rows[rows["dataset"] == dataset]


def _texts(run: Run, table: str, dataset: str) -> pd.DataFrame:
    """Of a table that is all text, and may be empty or absent."""
    if not run.has_rows(f"own/{table}"):
        return pd.DataFrame(columns=[*MODEL, "kind", "name", "text"])
    rows = pd.DataFrame(read_rows(stored_file(run.folder, f"own/{table}")))
    return rows[rows["dataset"] == dataset]


def _of(rows: pd.DataFrame, model: tuple[str, str]) -> pd.DataFrame:
    return rows[(rows["learner"] == model[0]) & (rows["method"] == model[1])]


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
    heading, others = METRICS[metric].title, [m for m in METRICS if m in table and m != metric]
    cells = pd.DataFrame(
        {
            "place": table["place"],
            "method": [title_of(*model) for model in table.index],
            heading: table[metric].map(number),
            "95% interval": table["low"].map(number) + " to " + table["high"].map(number),
            "p": table["p"].map(p_value, least=0.001),
            "significantly worse": table["tied"].map({True: "no", False: "yes"}),
            **{METRICS[m].title: table[m].map(number) for m in others},
            "seeds": table["seeds"],
            "seconds to fit": table["fit_seconds"].map(seconds),
        }
    )
    cells.loc[table[metric].isna(), ["95% interval", "significantly worse"]] = number(float("nan"))
    cells.loc[table.index[0], ["p", "significantly worse"]] = ""
    caption = (
        f"Methods by {heading}: means over seeds and {folds}. The intervals and the paired t-tests "
        "against the best allow for the folds' overlapping training rows (Nadeau and Bengio). They "
        "are rough, and not adjusted for the number of methods; the winner's score is slightly "
        "optimistic, since it was picked for that score."
    )
    if SCALED in table.index.get_level_values("learner"):
        caption += f" For {SCALED}, the columns are put on one scale inside each fold."
    first = ["place", *MODEL, "accuracy", "f1", "log_loss", "fit_seconds"]
    numbers = table.reset_index().assign(datasets=1).drop(columns="units")
    numbers = numbers[list(dict.fromkeys([*first, "datasets", *numbers]))]
    panel = Panel.of(cells.set_index(["place", "method"]))
    yield Table(f"ranking_{name}", caption, numbers, [panel], folded=False)
    figure = cost_figure(f"cost_{name}", name, table, metric, cells["method"])
    figure.opening = True
    yield figure


def _errors(name: str, model: str, confusion: pd.DataFrame, shown: Mapping[str, str]) -> Blocks:
    pairs = confusion.set_index(["truth", "predicted"])[["rows"]]
    counts = pairs["rows"].unstack(fill_value=0).reindex(shown, columns=shown, fill_value=0)
    hits = pd.Series(counts.to_numpy().diagonal(), counts.index)
    classes = pd.DataFrame(
        {
            "rows": counts.sum(axis=1),
            "precision": hits / counts.sum(axis=0),
            "recall": hits / counts.sum(axis=1),
        }
    ).rename_axis("class")
    if any(plots.short(label) != text for label, text in shown.items()):
        classes["in figures"] = [text.split()[0] for text in shown.values()]
    caption = (
        f"How {model} fares on each class, over one seed's test folds. A class that is never "
        "predicted has no precision."
    )
    yield plain_table(f"classes_{name}", caption, classes)
    caption = f"Test rows by true and predicted class for {model}, over one seed's folds."
    yield Figure(f"confusion_{name}", caption, figures.confusions(counts, shown))
    errors = pairs.query("truth != predicted and rows > 0").nlargest(MOST_ERRORS, "rows")
    if len(errors):
        yield plain_table(f"errors_{name}", "Its most frequent errors.", errors)


def _side(classes: frozenset[str]) -> str:
    labels = sorted(classes, key=_natural)
    rest = f" and {len(labels) - MOST_NAMED} more" if len(labels) > MOST_NAMED else ""
    return ", ".join(labels[:MOST_NAMED]) + rest


def _tree(
    name: str,
    model: str,
    tree: Dichotomy,
    others: list[Dichotomy],
    shown: Mapping[str, str],
    columns: pd.DataFrame,
) -> Blocks:
    caption = f"The tree of {model}, fitted on all rows."
    if not others:
        if len(tree.classes) > 2:
            yield Notice("Whether this tree of classes is stable was not measured.")
        yield Figure(f"tree_{name}", caption, plots.tree(tree, shown=shown))
    else:
        shares = recurrence(tree, others)
        stable = sum(share >= STABLE_SHARE for share in shares)
        test = f"recurred in at least {STABLE_SHARE:.0%} of {len(others)} resamples of the rows"
        if stable == len(shares):
            yield Paragraph(f"The tree of classes is stable: all its {stable} splits {test}.")
        else:
            yield Notice(
                f"The tree of classes is not stable: {stable} of its {len(shares)} splits {test}. "
                "Other rows or another seed give another tree, so do not read a dashed split as a "
                "finding about the classes."
            )
        caption += (
            " It is the best method that derives one tree from the data, where Best-of-K picks "
            "among random ones. Each split shows how often it recurs with resampled rows and a "
            "new seed."
        )
        yield Figure(f"tree_{name}", caption, figures.tree(tree, shares, shown))
        sides = pd.MultiIndex.from_tuples(
            [tuple(map(_side, split)) for split in tree.splits()], names=["one side", "the other"]
        )
        splits = pd.DataFrame({"recurs": shares}, sides)
        caption = "Its splits, the root first."
        if len(columns):
            top = columns[columns["importance"] >= 0.005].sort_values("importance", ascending=False)
            texts = top["column"] + " (" + top["importance"].map(number) + ")"
            named = texts.groupby(top["split"]).agg(lambda each: ", ".join(each[:3]))
            splits["columns that matter"] = named.reindex(
                range(len(splits)), fill_value=""
            ).to_numpy()
            caption += " A column's figure is the held-out accuracy lost by shuffling it."
        yield plain_table(f"splits_{name}", caption, splits, ".0%")
    yield Paragraph(f"As Newick: {tree.to_newick()}")
