"""Installed outside the checkout, as a user would."""

import ast
import json
import shutil
import site
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ("domain", "projections", "services", "adapters")
EXAMPLE = """
import kiledger

with kiledger.open("salt.db") as ledger:
    campaign = ledger.create_campaign("The Salt Road")
    campaign.send("create Mei air 8 water 10 earth 8 fire 6")
    strength = campaign.sheet("Mei").elements["fire"].strength
    rolls = kiledger.Projection(initial=0, evolve=lambda count, entry: count + len(entry.rolls))
    count = campaign.project(rolls, at=2)
    print(strength, count)
"""


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """The folder that a wheel is installed in."""
    tmp_path = tmp_path_factory.mktemp("wheel")
    source, target = tmp_path / "source", tmp_path / "installed"
    for folder in ("kiledger", *LAYERS):
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, source / folder, symlinks=True, ignore=compiled)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    install = "-m pip install --quiet --no-deps --no-build-isolation --no-compile --target"
    subprocess.run([sys.executable, *install.split(), target, source], check=True, cwd=tmp_path)
    return target


def run(target, folder, *arguments):
    # With -S the dependencies are found, but not the editable install of the checkout.
    paths = ":".join([str(target), *site.getsitepackages(), *sys.path])
    command = [sys.executable, "-S", *arguments]
    return subprocess.check_output(command, cwd=folder, env={"PYTHONPATH": paths}, text=True)


def test_a_wheel_holds_every_file_under_one_name_and_plays_the_demo(target, tmp_path):
    source = target.with_name("source")
    wanted = {p.relative_to(source) for layer in LAYERS for p in (source / layer).rglob("*.*")}
    installed = {
        path.relative_to(target / "kiledger") for path in (target / "kiledger").rglob("*.*")
    }
    shown = run(target, tmp_path, "-m", "kiledger.adapters.cli", "demo")

    assert wanted - installed == {Path("adapters/console/biome.json")}
    assert not any((target / layer).exists() for layer in LAYERS)
    assert "is corrected for missed Break" in shown


def test_the_library_runs_from_a_wheel(target, tmp_path):
    shown = run(target, tmp_path, "-c", f"{EXAMPLE}print(kiledger.__file__)")

    assert shown == f"6 0\n{target / 'kiledger/__init__.py'}\n"


def test_a_users_type_checker_sees_the_library_in_a_wheel(target, tmp_path):
    pytest.importorskip("pyright", reason="It is in the lint extra: pip install '.[lint]'")
    asked = "reveal_type(strength)\nreveal_type(count)\n"
    asked += "kiledger.opne\ncampaign.sheet('Mei').elemnts\n"
    (tmp_path / "mine.py").write_text(EXAMPLE + asked)
    config = {"typeCheckingMode": "strict", "extraPaths": [str(target)]}
    (tmp_path / "pyrightconfig.json").write_text(json.dumps(config))
    command = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable]

    report = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)

    said = {found["message"].splitlines()[0] for found in report["generalDiagnostics"]}
    assert said - {'Type of "opne" is unknown', 'Type of "elemnts" is unknown'} == {
        'Type of "strength" is "int"',
        'Type of "count" is "int"',
        '"opne" is not a known attribute of module "kiledger"',
        'Cannot access attribute "elemnts" for class "Sheet"',
    }


def test_no_field_is_annotated_with_a_name_that_its_class_defines():
    """From Python 3.14 they are read once the class is whole, and would find the class's own."""
    for path in (path for layer in LAYERS for path in (ROOT / layer).rglob("*.py")):
        for kind in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(kind, ast.ClassDef):
                fields = [part for part in kind.body if isinstance(part, ast.AnnAssign)]
                own = {getattr(part, "name", None) for part in kind.body}
                own |= {field.target.id for field in fields}
                used = (node for field in fields for node in ast.walk(field.annotation))
                assert not own & {n.id for n in used if isinstance(n, ast.Name)}, (path, kind.name)
