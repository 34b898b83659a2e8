"""msgspec's JSON Schema of one type, with each reference left as the class that it stands for."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, cast

import msgspec
from msgspec import inspect

from ...domain.core.values import without

Json = dict[str, Any]


def outline(kind: Any) -> Json:
    """The schema of a type. That of a struct is only a reference: `definition` has the rest."""
    root, _, class_of = _generate(kind, inspect.type_info(kind))
    return linked(root, class_of)


@cache
def definition(struct: Any) -> Json:
    fields = getattr(inspect.type_info(struct), "fields", ())
    root, named, class_of = _generate(struct, *(field.type for field in fields))
    return linked(named[root["$ref"]], class_of)


def always_written(struct: Any) -> list[str]:
    """The fields with defaults that a reply always has, though a request may omit them."""
    info = inspect.type_info(struct)
    if not isinstance(info, inspect.StructType) or struct.__struct_config__.omit_defaults:
        return []
    return [
        field.encode_name
        for field in info.fields
        if field.default is not msgspec.NODEFAULT or field.default_factory is not msgspec.NODEFAULT
    ]


def linked(node: Any, link: Callable[[Any], Any]) -> Any:
    """A copy of a schema with `link` applied to each reference."""
    if isinstance(node, list):
        return [linked(item, link) for item in cast("list[Any]", node)]
    if isinstance(node, dict):
        # A discriminator holds msgspec's names, and adds nothing to the tags that it repeats.
        items = without(cast("Json", node), "discriminator").items()
        # A tuple's `maxItems` says as much as `"items": false`, which some generators cannot read.
        items = [(key, value) for key, value in items if (key, value) != ("items", False)]
        return {key: link(value) if key == "$ref" else linked(value, link) for key, value in items}
    return node


def references(schema: Any) -> list[Any]:
    found: list[Any] = []
    linked(schema, found.append)
    return found


def _generate(kind: Any, *parts: inspect.Type) -> tuple[Json, Json, Callable[[str], Any]]:
    # msgspec picks its own names for classes, so each class is passed in too, to learn its name.
    classes = [cls for part in parts for cls in _classes(part)]
    (root, *refs), named = msgspec.json.schema_components([kind, *classes], ref_template="{name}")
    class_of = {ref["$ref"]: cls for ref, cls in zip(refs, classes, strict=True)}
    return root, named, class_of.__getitem__


def _classes(type: Any) -> Iterator[Any]:
    """The structs and enums in a type, without looking inside them."""
    if hasattr(type, "cls"):
        yield type.cls
        return
    inner = [getattr(type, name, None) for name in ("type", "item_type", "key_type", "value_type")]
    for part in (*inner, *getattr(type, "types", ()), *getattr(type, "item_types", ())):
        if part:
            yield from _classes(part)
