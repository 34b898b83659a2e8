import re
from pathlib import Path

import pytest

from tests.support.shell import Shell

ROOT = Path(__file__).parents[3]
MANUAL = "storyteller command-line shorthand why people archive operating format"
PAGES = ("README.md", *(f"docs/{name}.md" for name in MANUAL.split()))
REFUSED = ("do boost Mei fier", "do attack Mei Orc 1 fire", "do void 9")


@pytest.mark.parametrize("path", PAGES)
def test_a_page_runs_in_order_and_prints_what_it_shows(path, tmp_path, monkeypatch):
    page = (ROOT / path).read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"this `(\S+)`:\n\n```\w+\n(.*?)```", page, re.S):
        Path(name).write_text(content, encoding="utf-8")
    steps = re.findall(r"^\$ kiledger (.*)\n((?:[^$`].*\n)*)", page, re.M)
    assert len(steps) == page.count("$ kiledger")

    for line, shown in steps:
        result = Shell({"KILEDGER_STORE": None}).run(line)
        assert result.exit_code == (line in REFUSED), result.output
        assert all(part in result.output for part in shown.splitlines()), result.output


@pytest.mark.parametrize(
    "path", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda p: p.stem
)
def test_every_link_leads_somewhere(path):
    for file, heading in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", _prose(path)):
        target = path.parent / file if file else path
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", _prose(target), re.M)
            assert heading in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def _prose(path):
    return re.sub(r"```.*?```", "", path.read_text(encoding="utf-8"), flags=re.S)
