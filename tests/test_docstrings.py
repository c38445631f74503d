"""Every public function documents its parameters and its result, with an example, and has a real result type."""

import inspect
import re
import sys
import typing

import interface
import matplotlib.axes
import matplotlib.figure
import pandas as pd
import pytest

from memgame import Tournament

OBJECTS = {value: name for name, value in reversed(interface.public_objects().items()) if callable(value)}
CLASSES = {cls: name for cls, name in OBJECTS.items() if inspect.isclass(cls)}
FUNCTIONS = {function: name for function, name in OBJECTS.items() if interface.is_method(function)}
# Annotations may name these although their modules import them late.
LATE_NAMES = {"pd": pd, "Tournament": Tournament, "Axes": matplotlib.axes.Axes, "Figure": matplotlib.figure.Figure}


def cases(names):
    return [pytest.param(value, id=name) for value, name in names.items()]


def hints_of(value):
    return typing.get_type_hints(value, localns=LATE_NAMES | vars(sys.modules[value.__module__]))


def undocumented(function, text):
    sections = "".join(re.findall(r"^(?:Args|Attributes):\n((?:    .*\n?)+)", text, re.MULTILINE))
    listed = {name.lstrip("*") for name in re.findall(r"^    ([*\w]+):", sections, re.MULTILINE)}
    names = [parameter.name for parameter in interface.parameters_of(function)]
    return [name for name in names if name not in listed and not name.startswith("_")]


def assert_documented(function, text):
    assert text
    assert not undocumented(function, text)
    assert hints_of(function)["return"] is type(None) or "Returns:\n" in text


@pytest.mark.parametrize("function", cases(FUNCTIONS))
def test_a_function_has_its_parameters_its_result_and_an_example(function):
    assert_documented(function, inspect.getdoc(function))
    assert ">>> " in function.__doc__


@pytest.mark.parametrize("cls", cases(CLASSES))
def test_a_class_has_its_parameters_and_an_example_of_each_method(cls):
    text = inspect.cleandoc(cls.__doc__)
    if constructor := interface.constructor_of(cls):
        assert not undocumented(constructor, text)
        assert ">>> " in text
    for name, member in interface.members_of(cls).items():
        if function := interface.function_behind(member):
            method_text = inspect.getdoc(getattr(cls, name))
            assert method_text, name
            if interface.is_method(member):
                assert_documented(function, method_text)
                assert ">>> " in method_text or re.search(rf">>> .*\.{name}\(", text), name


def types_within(hint):
    yield typing.get_origin(hint) or hint
    for argument in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from types_within(argument)


def results_of(value):
    """The types that a function returns, or that a class's attributes and methods give."""
    if not inspect.isclass(value):
        return {value.__name__: hints_of(value)["return"]}
    results = {}
    for ancestor in filter(interface.is_ours, reversed(value.__mro__)):
        for name, hint in inspect.get_annotations(ancestor).items():
            scope = LATE_NAMES | vars(sys.modules[ancestor.__module__])
            results[name] = eval(hint, scope) if isinstance(hint, str) else hint
    for name, member in interface.members_of(value).items():
        if function := interface.function_behind(member):
            results[name] = hints_of(function)["return"]
    return {name: hint for name, hint in results.items() if not name.startswith("_")}


@pytest.mark.parametrize("value", cases(FUNCTIONS | CLASSES))
def test_results_have_real_and_exported_types(value):
    for name, hint in results_of(value).items():
        for kind in types_within(hint):
            assert kind is not typing.Any, name
            if inspect.isclass(kind) and interface.is_ours(kind):
                assert kind in CLASSES, f"{name} gives a {kind.__name__}, which no __all__ has"
