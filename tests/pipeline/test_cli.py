from importlib import metadata
from pathlib import Path

import pytest
import yaml
from own_data import table
from project import CONFIG
from running import BIN, PROJECT, run

from dichotomies.errors import InputError
from dichotomies.evaluation.ranking import METRICS
from dichotomies.own import run_folder
from dichotomies.own.options import CHOICE_OPTIONS
from dichotomies.pipeline import cli
from dichotomies.pipeline import config as settings


def test_a_bad_file_gets_one_line_and_no_run(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,a\n2,b\n")
    command = [BIN / "dichotomies", "--data", "a.csv", "--target", "z"]
    (line,) = run(command, tmp_path, succeeds=False).splitlines()
    assert all(word in line for word in ("a.csv", "'z'", "'x'", "'y'", "--target"))
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def config_for(file, *flags):
    Path(file).parent.mkdir(exist_ok=True)
    table().to_csv(file, index=False)
    path = Path(cli.snakemake_arguments(["--data", file, *flags])[-1])
    return path, yaml.safe_load(path.read_bytes())


def test_the_flags_reach_the_config(here):
    flags = "--run first --group-by site --metric log-loss --method RPND --text colour"
    config = config_for("a.csv", *flags.split())[1]["command"]["settings"]
    assert not (here / "results").exists()
    spec = {"path": str(here / "a.csv"), "group_by": "site", "text": ["colour"]}
    spec["target"] = table().columns[-1]
    own = {"datasets": {"a": spec}, "metric": "log_loss", "method": "RPND"}
    assert config == {"run": "first", "own": own}
    settings.checked(CONFIG | {"own": CONFIG["own"] | own}, PROJECT)
    assert CHOICE_OPTIONS["metric"]["choices"] == list(METRICS)


def test_files_in_any_script_get_folders_of_their_own(here):
    stems = [
        "данные",
        "鸢尾花",
        "data",
        "данные 2",
        "鸢尾花 2",
        "x" * 70,
        "x" * 71,
        "が",
        "か",
        "?",
    ]
    assert len({config_for(f"{stem}.csv")[0] for stem in stems}) == len(stems)
    assert config_for("Mes données (v2).csv")[1]["run"] == "own-Mes-donnees-v2"


@pytest.mark.parametrize("name", ["../up", "reference", "Redrawn", "", "a b", "{x}"])
def test_a_bad_run_name_writes_nothing(here, name):
    with pytest.raises(InputError, match="--run"):
        config_for("a.csv", "--run", name)
    assert [path.name for path in here.iterdir()] == ["a.csv"]


def test_braces_above_the_working_folder_do_no_harm(tmp_path, monkeypatch):
    (tmp_path / "{old}").mkdir()
    monkeypatch.chdir(tmp_path / "{old}")
    assert config_for("a.csv")[1]["own"]["datasets"]["a"]["path"] == "a.csv"
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"--directory '?.*\{old\}"):
        config_for("{old}/a.csv")
    config = config_for("{old}/a.csv", "--directory", "{old}")[1]
    assert config["own"]["datasets"]["a"]["path"] == "a.csv"


def test_a_folder_that_cannot_be_written_is_named_with_a_way_round(here, monkeypatch):
    (here / "file").touch()  # no one can write below a file, not even root
    with pytest.raises(InputError, match=r"working folder .*file/x cannot be .* --directory"):
        cli.snakemake_arguments(["--demo", "--directory", "file/x"])
    monkeypatch.setenv("HOME", str(here / "file"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    with pytest.raises(InputError, match=r"file/.cache/snakemake cannot be .* XDG_CACHE_HOME"):
        cli.snakemake_arguments(["--demo"])
    monkeypatch.setenv("XDG_CACHE_HOME", str(here / "cache"))
    assert config_for("a.csv", "-d", "there")[0].is_relative_to(here / "there")


def test_the_version_is_ours(capsys):
    with pytest.raises(SystemExit):
        cli.snakemake_arguments(["--version"])
    assert capsys.readouterr().out == f"dichotomies {metadata.version('dichotomies')}\n"


def test_other_arguments_pass_through():
    arguments = cli.snakemake_arguments(
        ["--configfile", "a.yaml", "--demo", "-n", "beyond", "--profile", "slurm"]
    )
    assert arguments[:2] == ["--profile", str(PROJECT / "workflow/profiles/slurm")]
    assert arguments[4:] == [
        "-n",
        "beyond",
        "--configfile",
        str(PROJECT / "config/demo.yaml"),
        "a.yaml",
    ]


@pytest.mark.parametrize(
    ("section", "change", "cause"),
    [
        ("best_of_k", {"seed": 3}, "best_of_k: .*'seed' was unexpected"),
        ("best_of_k", {"readings": {"engine": "gpu"}}, "best_of_k.readings.engine"),
        ("best_of_k", {"datasets": ["openml/zoos"]}, "no dataset 'openml/zoos'"),
        ("best_of_k", {"datasets": ["own/mine"]}, "not described under own.datasets"),
        ("mental_images", {"datasets": ["keel/iris", "builtin/iris"]}, "two datasets named iris"),
        ("own", {"datasets": {"../up": {"path": "a.csv"}}}, "own.datasets"),
    ],
)
def test_a_bad_setting_is_named(section, change, cause):
    with pytest.raises(InputError, match=cause):
        settings.checked(CONFIG | {section: CONFIG[section] | change}, PROJECT)


def test_a_file_for_the_alzheimer_row_joins_the_second_paper():
    named = CONFIG | {"mental_images": CONFIG["mental_images"] | {"alzheimer": "a.csv"}}
    config = settings.checked(named, PROJECT)
    assert config["mental_images"]["datasets"][-1] == "own/alzheimer"
    assert settings.own_datasets(config) == {"alzheimer": {"path": "a.csv"}}


def finished(file, *flags):
    """The run's name, after the steps of a real run that decide whose folder it is."""
    config = yaml.safe_load(
        Path(cli.snakemake_arguments(["--data", file, *flags])[-1]).read_bytes()
    )
    run_folder.check(config)
    run_folder.claim(config)
    Path("results", config["run"], "report.html").touch()
    return config["run"]


def test_another_file_or_target_gets_another_folder(here, capsys):
    for folder, rows in (("a", slice(None)), ("b", slice(1, None))):
        Path(folder).mkdir()
        table()[rows].to_csv(f"{folder}/data.csv", index=False)
    commands = [
        ["a/data.csv"],
        ["a/data.csv", "--target", "colour", "--ignore", "kind"],
        ["b/data.csv"],
    ]
    runs = ["own-data", "own-data-2", "own-data-3"]
    assert [finished(*command) for command in commands] == runs
    assert "results/own-data-3" in capsys.readouterr().err
    table()[2:].to_csv("a/data.csv", index=False)
    assert [finished(*command) for command in commands] == runs
    assert finished("b/../a/data.csv", "--target", table().columns[-1].upper()) == runs[0]


def test_a_named_run_is_replaced_only_on_request(here):
    table().to_csv("a.csv", index=False)
    table()[1:].to_csv("b.csv", index=False)
    finished("a.csv", "--run", "mine")
    for other in (["a.csv", "--target", "colour", "--ignore", "kind"], ["b.csv"]):
        with pytest.raises(InputError, match=r"results/mine holds .*a.csv.*--overwrite"):
            finished(*other, "--run", "mine")
    assert finished("b.csv", "--run", "mine", "--overwrite") == finished("b.csv", "--run", "mine")


def test_a_folder_that_version_0_2_wrote_is_kept(here):
    table().to_csv("a.csv", index=False)
    finished("a.csv")
    (here / "results/own-a/sources.json").unlink()
    assert finished("a.csv", "--target", "colour", "--ignore", "kind") == "own-a-2"
    assert finished("a.csv") == "own-a"


def test_on_windows_the_command_waits_and_passes_on_the_exit_code(monkeypatch):
    monkeypatch.setattr(cli, "snakemake_arguments", lambda argv: ["--no-such-flag"])
    monkeypatch.setattr(cli.signal, "signal", lambda *arguments: None)
    monkeypatch.setattr(cli.sys, "platform", "win32")
    with pytest.raises(SystemExit, match=r"^2$"):
        cli.main()
