"""Pins what users may rely on. Lines may be added to public_surface.txt or gain options; nothing may be taken away."""

import dataclasses
import inspect
from pathlib import Path

import typer

import textsim
import textsim.distributed
from textsim.cli import app
from textsim.metrics.space import Options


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
    yield "options: " + " ".join(Options.__annotations__)
    yield from (" ".join(["metric:", name, *metric.aliases]) for name, metric in textsim.METRICS.items())
    yield from flags("textsim", typer.main.get_command(app))


def test_the_public_surface_is_as_pinned():
    assert list(surface()) == Path(__file__).with_name("public_surface.txt").read_text("utf-8").splitlines()
