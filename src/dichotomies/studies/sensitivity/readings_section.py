"""How the results change under other readings of the papers."""

from dichotomies.evaluation.statistics import f1_gains, mean_interval, over_seeds
from dichotomies.report import plots
from dichotomies.report.model import Blocks, Figure, Heading, Panel, Paragraph, Table
from dichotomies.report.stored import Run
from dichotomies.report.tables import Column, column_panel, interval
from dichotomies.report.text import NOT_LEGIBLE, listing, with_interval, with_spread
from dichotomies.studies.best_of_k.results import KEYS, Results
from dichotomies.studies.mental_images.claims import TIE
from dichotomies.studies.mental_images.results import SELECTIONS
from dichotomies.studies.protocol import papers_datasets

QUESTIONS = {
    "encoding": "Encoding: one-hot for all or none of the nominal columns, and unshuffled folds.",
    "solver": "Solver: liblinear at its default tolerance, against the optimum.",
    "prediction": "Prediction: hard decisions down the tree, against products of probabilities.",
    "selection": "Selection: choosing the tree once on all rows leaks test rows into the choice.",
}


def best_of_k(run: Run) -> Blocks:
    yield Heading("Other readings of Best-of-K")
    yield Paragraph("Each variant changes one default reading, on the same folds and seeds.")
    scores = run.read("sensitivity/best_of_k")
    scores["variant"] = scores["variant"].replace("all_rows", "all rows (leaks)")
    printed = with_spread(Results(run).published("table2_accuracy"), ".2f", NOT_LEGIBLE)
    for study, rows in scores.groupby("study", sort=False):
        accuracy = over_seeds(rows, [*KEYS, "variant"])
        means = accuracy["mean"].unstack("variant")
        variants = means.columns.drop("default")
        cells = with_spread(accuracy).unstack("variant", fill_value="")[["default", *variants]]
        cells = cells.loc[accuracy.index.droplevel("variant").unique()]
        if cells.index.isin(printed.index).any():
            cells["published"] = printed.reindex(cells.index, fill_value="")
        changes = means[variants].sub(means["default"], axis=0).groupby("dataset").mean()
        summary = listing(
            f"{name} {with_interval(mean_interval(changes[name]))}" for name in variants
        )
        caption = (
            f"{QUESTIONS.get(study, f'{study}.')} Accuracy, mean ± standard deviation over seeds. "
            f"Mean change from the default, with an interval over datasets: {summary}."
        )
        yield Table(study, caption, accuracy.reset_index(), [Panel.of(cells)])


def mental_images(run: Run) -> Blocks:
    yield Heading("Other readings of the mental images")
    gains = f1_gains(run.read("sensitivity/mental_images"), ["selection", "variant", "dataset"])
    readings = gains.groupby(["selection", "variant"], sort=False)
    means = readings[["f1_flat", "f1_hierarchical"]].mean()
    means[["value", "low", "high"]] = [mean_interval(rows["delta_r"]) for _, rows in readings]
    means[["gain", "gain_low", "gain_high"]] = [mean_interval(rows["gain"]) for _, rows in readings]
    means = means.assign(wins=readings["delta_r"].agg(lambda d: sum(d > TIE)), of=readings.size())
    columns = [
        Column("flat", "f1_flat", ".4f"),
        Column("hierarchical", "f1_hierarchical", ".4f"),
        Column("Δr", "value low high", interval("+.4f")),
        Column("Gain", "gain gain_low gain_high", interval("+.3f")),
        Column("wins", "wins of", "{} of {}".format),
    ]
    panels = [column_panel(means.loc[key], columns, name) for key, name in SELECTIONS.items()]
    overrides = run.config["sensitivity"]["mental_images"]
    meanings = "; ".join(
        f"{name} sets {listing(f'{key} to {value}' for key, value in changed.items())}"
        for name, changed in overrides.items()
        if changed and name in gains.index.unique("variant")
    )
    caption = (
        f"Mean {run.config['mental_images']['readings']['f1']} F1, Δr and Gain under each reading "
        "and selection, with 95% bootstrap intervals over datasets. The best-on-test selections "
        f"are optimistic. Readings: {meanings or 'one'}."
    )
    yield Table("readings", caption, gains.reset_index(), panels)

    points = means.rename(SELECTIONS, level="selection").rename_axis(["kind", "row"])
    drawing = plots.dots(points.reset_index(), "Mean Δr", spacing=2.3)
    caption = "Hierarchical minus flat F1 under each reading, with 95% bootstrap intervals."
    printed = run.published("mental_images_table3_f1").set_index("dataset")["delta_r"]
    datasets = gains.index.unique("dataset")
    if datasets.isin(papers_datasets(run.config, "mental_images")).all():
        drawing.axes[0].axvline(printed[datasets].mean(), color="0.3", linestyle="--")
        caption += " The dashed line is the paper's mean on the same datasets."
    yield Figure("gain_by_reading", caption, drawing)
