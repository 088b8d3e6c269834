"""Definitions that are made in Python."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any


def key_of(key: object) -> str:
    """A key as TOML writes it."""
    return toml_of(str(key))


def toml_of(value: Any) -> str:
    """A value as TOML writes it, on one line."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | int | float):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key_of(key)} = {toml_of(each)}" for key, each in value.items()) + "}"
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return "[" + ", ".join(map(toml_of, value)) + "]"
    raise ValueError(f"a definition holds whole numbers, strings, lists and dicts, not {value!r}")
