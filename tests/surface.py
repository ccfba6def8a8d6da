"""Reads what this checkout offers to other programs, in the form that tests/releases/ stores.

To pin a new release, run this file and add what it prints that the user docs show and no earlier release has.
"""

import inspect
import json

import click
import yaml

import hashman
from hashman._features.check.legacy import legacy

from support import ROOT, commands


def _option(option):
    if option.is_flag:
        return {"values": 0}
    described = {"values": option.nargs}
    if option.multiple:
        described["repeats"] = True
    if isinstance(option.type, click.Choice):
        described["choices"] = list(option.type.choices)
    return described


def command_flags():
    found = {}
    for words, command in [*commands(), (("(old flags)",), legacy)]:
        options = [each for each in command.params if isinstance(each, click.Option)]
        found[" ".join(["hashman", *words])] = {flag: _option(each) for each in options for flag in each.opts}
    return found


def hooks():
    published = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    return {hook["id"]: {"entry": hook["entry"], "stages": hook["stages"]} for hook in published}


def action_inputs():
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    return {name: each["default"] for name, each in inputs.items()}


def _parameters(function):
    parameters = inspect.signature(function).parameters.values()
    described = {}
    for position, each in enumerate(parameters):
        described[each.name] = {"default": repr(each.default)}
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            described[each.name]["position"] = position
    return described


def python_api():
    found = {}
    for name in hashman.__all__:
        value = getattr(hashman, name)
        if inspect.isfunction(value):
            found[name] = {"parameters": _parameters(value)}
        else:
            found[name] = {"attributes": list(inspect.get_annotations(value))}
    return found


def current():
    return {"commands": command_flags(), "hooks": hooks(), "action": action_inputs(), "python": python_api()}


if __name__ == "__main__":
    print(json.dumps(current(), indent=2))
