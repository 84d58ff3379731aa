"""A value for a parameter of the user's own, read in the shape of its default."""

import ast
from contextlib import suppress
from typing import Any

import yaml

from ..support.checks import quote
from .values import read_flag, read_whole


class Quoted(str):
    """Text that stood in quotation marks, and so is not to be taken for a number."""


def from_yaml(node: Any, depth: int = 0) -> Any:
    """Every value as it was typed, where a loader would read 010 as 8."""
    if isinstance(node, yaml.ScalarNode):
        if node.style:
            return Quoted(node.value)
        return None if node.value in ("", "~", "null") else node.value
    if depth > 4 or hasattr(node, "seen"):  # an alias can make a small file a vast value
        raise ValueError("a value is nested too deeply, or is an alias of a list. Write it out.")
    node.seen = True
    if isinstance(node, yaml.SequenceNode):
        return [from_yaml(item, depth + 1) for item in node.value]
    return {str(name.value): from_yaml(item, depth + 1) for name, item in node.value}


def like(name: str, default: Any, value: Any) -> Any:
    if value is None:
        return None
    if isinstance(default, list | tuple | set | dict) and isinstance(value, str):
        value = _collection(name, value, isinstance(default, dict))
    if isinstance(value, dict):
        models: Any = default if isinstance(default, dict) and default else {"": None}
        first = next(iter(models))
        keys = {given: like(name, first, given) for given in value}
        return {k: like(name, models.get(k, models[first]), value[g]) for g, k in keys.items()}
    if isinstance(value, list | tuple | set):
        kind = type(default) if isinstance(default, list | tuple | set) else type(value)
        models = list(default) if isinstance(default, list | tuple | set) else []
        if kind is not tuple or len(models) != len(value):  # then items are alike, or anything
            models = (models[:1] if len(set(map(type, models))) == 1 else [None]) * len(value)
        return kind(_item(name, model, item) for model, item in zip(models, value, strict=True))
    if isinstance(default, str):
        return str(value)
    if isinstance(default, bool):
        return read_flag(name, value)
    if isinstance(default, int):
        with suppress(ValueError):
            return read_whole(name, value, least=-(10**30))
    if isinstance(default, int | float):
        if not isinstance(number := _guess(str(value)), int | float):
            raise ValueError(f"{name} must be a number, not {quote(value)}.")
        return number
    return str(value) if isinstance(value, Quoted) else _guess(value)


def _item(name: str, model: Any, value: Any) -> Any:
    """A list of numbers may be given other things too."""
    try:
        return like(name, model, value)
    except ValueError:
        return like(name, None, value)


def _collection(name: str, text: str, mapping: bool) -> Any:
    """3,4 or (3, 4) or [a, b]; and for a dict {"a": 1} or a: 1."""
    text, found = text.strip(), None
    with suppress(ValueError, SyntaxError, TypeError):
        found = _python(ast.parse(text, mode="eval").body, text) if text[:1] in "([{" else None
    if not isinstance(found, list | tuple | set | dict):
        inside = text[1:-1] if text[:1] + text[-1:] in ("[]", "()", "{}") else text
        try:
            found = from_yaml(
                yaml.compose(f"{{{inside}}}" if mapping else f"[{inside}]", yaml.BaseLoader)
            )
        except yaml.YAMLError:
            found = [item.strip() for item in inside.split(",") if item.strip()]
    if isinstance(found, dict) != mapping or (mapping and ":" not in text and found):
        example = '{"a": 1}' if mapping else "1,2,3"
        raise ValueError(f"{name} must be written like {example}, not {quote(text)}.")
    return found


def _python(node: Any, text: str) -> Any:
    """Python's brackets, with each value as it was typed."""
    if isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        return {_python(name, text): _python(item, text) for name, item in pairs}
    if isinstance(node, ast.List | ast.Tuple | ast.Set):
        items = [_python(item, text) for item in node.elts]
        return tuple(items) if isinstance(node, ast.Tuple) else items
    value = ast.literal_eval(node)
    return Quoted(value) if isinstance(value, str) else ast.get_source_segment(text, node)


def _guess(value: object) -> Any:
    if not isinstance(value, str):
        return value
    for kind in (int, float):
        with suppress(ValueError):
            return kind(value)
    if value.lstrip().startswith(("[", "(", "{")):
        with suppress(ValueError, SyntaxError, TypeError):
            return ast.literal_eval(value.strip())
    return {"true": True, "false": False, "none": None}.get(value.lower(), value)
