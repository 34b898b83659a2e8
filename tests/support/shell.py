"""The command line, run in this process."""

import json
import shlex
from dataclasses import dataclass

from typer.testing import CliRunner

from kiledger.adapters.cli.app import app


@dataclass(frozen=True)
class Shell:
    """`where` is the environment that says which store or server, and which campaign."""

    where: dict

    def run(self, line, input=None):
        words = shlex.split(line) if isinstance(line, str) else line
        unset = dict.fromkeys(f"KILEDGER_{name}" for name in ("SERVER", "TOKEN", "CAMPAIGN"))
        env = unset | {"COLUMNS": "100"} | self.where
        return CliRunner().invoke(app, words, input, env, False, prog_name="kiledger")

    def __call__(self, line, input=None):
        """What a command that must succeed prints."""
        result = self.run(line, input)
        assert result.exit_code == 0, result.output
        return result.stdout

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def fails(self, line):
        """Why a command that must fail did."""
        result = self.run(line)
        assert result.exit_code, result.output
        return result.stderr
