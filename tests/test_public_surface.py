"""Pins what users may rely on. Run this file to pin a change; what that removes needs a step in CHANGELOG.md."""

import dataclasses
import inspect
import re
from pathlib import Path
from typing import get_args

import pytest
import typer

import textsim
import textsim.distributed
from textsim.cli import app
from textsim.scorers.table import SCORERS
from textsim.settings import MetricName


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters if each.name != "self"]))


def describe(name, thing):
    if inspect.isfunction(thing):
        yield name + signature(thing)
    elif inspect.isclass(thing) and issubclass(thing, Exception):
        yield f"{name} < {', '.join(base.__name__ for base in thing.__bases__)}"
    elif inspect.isclass(thing):
        if thing in (textsim.Index, textsim.Tokenizer, textsim.Vectorizer):
            yield name + signature(thing.__init__)
        own = {
            key: value for base in thing.__mro__ if "textsim" in base.__module__ for key, value in vars(base).items()
        }
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else []
        for key in sorted({*own, *fields}):
            if not key.startswith("_"):
                yield from describe(f"{name}.{key}", own.get(key) if key != "load" else thing.load.__func__)
    else:
        yield name


def flags(name, command):
    yield " ".join([name, *sorted(flag for parameter in command.params for flag in parameter.opts if flag[0] == "-")])
    for subname, subcommand in sorted(getattr(command, "commands", {}).items()):
        yield from flags(f"{name} {subname}", subcommand)


def surface():
    for module in (textsim, textsim.distributed):
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    for name in SCORERS:
        yield " ".join(["metric:", name, *getattr(textsim.METRICS.get(name), "aliases", ())])
    yield from flags("textsim", typer.main.get_command(app))


PINNED = Path(__file__).with_name("public_surface.txt")


def test_the_public_names_are_the_pinned_ones():
    assert list(surface()) == PINNED.read_text("utf-8").splitlines()


def callables():
    for module in (textsim, textsim.distributed):
        for name in module.__all__:
            thing = getattr(module, name)
            if inspect.isfunction(thing):
                yield thing
            elif inspect.isclass(thing):
                methods = inspect.getmembers(thing, lambda each: inspect.isfunction(each) or inspect.ismethod(each))
                yield from (each for key, each in methods if key[0] != "_" and each.__module__.startswith("textsim"))


@pytest.mark.parametrize("function", list(callables()), ids=lambda function: function.__qualname__)
def test_every_parameter_is_named_typed_and_described(function):
    for name, parameter in inspect.signature(function).parameters.items():
        if name != "self" and function.__name__ != "set_params":  # scikit-learn sets that signature
            assert parameter.kind not in (parameter.VAR_KEYWORD, parameter.VAR_POSITIONAL)
            assert parameter.annotation is not parameter.empty
            assert re.search(rf"^ +{name}: \S", function.__doc__, re.MULTILINE), name


def test_editors_are_offered_every_metric():
    assert set(get_args(MetricName)) == set(SCORERS)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in surface()), "utf-8")
