"""Installed outside the checkout, as a user would."""

import ast
import shutil
import site
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
LAYERS = ("domain", "projections", "services", "adapters")


def test_a_wheel_holds_every_file_under_one_name_and_plays_the_demo(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    for folder in ("kiledger", *LAYERS):
        compiled = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / folder, source / folder, symlinks=True, ignore=compiled)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    wanted = {p.relative_to(source) for layer in LAYERS for p in (source / layer).rglob("*.*")}
    install = "-m pip install --quiet --no-deps --no-build-isolation --no-compile --target"
    subprocess.run([sys.executable, *install.split(), target, source], check=True, cwd=tmp_path)

    installed = {
        path.relative_to(target / "kiledger") for path in (target / "kiledger").rglob("*.*")
    }
    # With -S the dependencies are found, but not the editable install of the checkout.
    paths = ":".join([str(target), *site.getsitepackages(), *sys.path])
    demo = [sys.executable, "-S", "-m", "kiledger.adapters.cli", "demo"]
    shown = subprocess.check_output(demo, cwd=tmp_path, env={"PYTHONPATH": paths}, text=True)

    assert wanted - installed == {Path("adapters/console/biome.json")}
    assert not any((target / layer).exists() for layer in LAYERS)
    assert "is corrected for missed Break" in shown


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
