from importlib import metadata
from pathlib import Path

import pytest
import yaml
from own_data import table
from project import CONFIG
from running import BIN, PROJECT, run

from dichotomies.errors import InputError
from dichotomies.pipeline import cli
from dichotomies.pipeline import config as settings
from dichotomies.studies.own.ranking import METRICS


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
    path, config = config_for("a.csv", *flags.split())
    assert path == here / "results/first/config.yaml"
    spec = {"path": str(here / "a.csv"), "group_by": "site", "text": ["colour"]}
    own = {"datasets": {"a": spec}, "metric": "log_loss", "method": "RPND"}
    assert config == {"run": "first", "own": own}
    settings.checked(CONFIG | {"own": CONFIG["own"] | own}, PROJECT)
    assert cli.CHOICE_OPTIONS["metric"]["choices"] == list(METRICS)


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
    assert config_for("a.csv", "-d", "there")[0] == here / "there/results/own-a/config.yaml"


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
