"""Writes Mien's curves into an action, and never loses what an animator has keyed there."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

import bpy
import numpy
from bpy.types import ID, Action, FCurve

# The custom property with a fingerprint of each curve as Mien last wrote it.
WRITTEN = "mien_curves"
HAS_SLOTS = bpy.app.version >= (4, 4)
LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value


def paths(action: Action) -> set[str]:
    bags = [bag for layer in action.layers for bag in layer.strips[0].channelbags] if HAS_SLOTS else [action]
    return {curve.data_path for bag in bags for curve in bag.fcurves}


def update(action: Action, owner: ID, curves: list[tuple[Any, dict[str, Any]]]) -> Action | None:
    """Touches only the curves that have changed in Mien. If the animator changed one too, gives a copy from before."""
    fcurves = _fcurves(action, owner)
    wanted = {f"{path} {index}": (path, index, group, keys) for path, index, group, keys in _split(curves)}
    present = {f"{fcurve.data_path} {fcurve.array_index}": fcurve for fcurve in fcurves}
    before = json.loads(action.get(WRITTEN, "{}"))
    after = {name: _fingerprint(keys, numpy.full(len(keys), LINEAR)) for name, (*_, keys) in wanted.items()}
    changed = [name for name in {**after, **before} if before.get(name) != after.get(name)]
    is_edited = any(_fingerprint(*_keys_of(present[name])) != before.get(name) for name in changed if name in present)
    copy = action.copy() if is_edited else None

    for name in changed:
        if name in wanted:
            path, index, group, keys = wanted[name]
            _set_keys(present.get(name) or _add_curve(fcurves, path, index, group), keys)
        elif name in present:
            fcurves.remove(present[name])
    action[WRITTEN] = json.dumps(after)
    return copy


def _fcurves(action: Action, owner: ID) -> Any:
    if not HAS_SLOTS:
        return action.fcurves
    if not action.layers:
        action.slots.new(id_type=owner.id_type, name=owner.name)
        action.layers.new("Layer").strips.new(type="KEYFRAME")
    return action.layers[0].strips[0].channelbag(action.slots[0], ensure=True).fcurves


def _split(curves: list[tuple[Any, dict[str, Any]]]) -> Iterator[tuple[str, int, str, Any]]:
    """Blender has a curve for each index of a property. Each key is a frame and a value."""
    for holder, curve in curves:
        name, frames = curve["property"], curve["frames"]
        path = holder.path_from_id() + (name if name.startswith("[") else f".{name}")
        for index, values in enumerate(numpy.reshape(curve["values"], (len(frames), -1)).T):
            yield path, index, curve.get("bone", ""), numpy.column_stack([frames, values]).astype("f")


def _keys_of(fcurve: FCurve) -> tuple[Any, Any]:
    points = fcurve.keyframe_points
    keys, interpolations = numpy.empty(2 * len(points), "f"), numpy.empty(len(points), "i")
    points.foreach_get("co", keys)
    points.foreach_get("interpolation", interpolations)
    return keys, interpolations


def _fingerprint(keys: Any, interpolations: Any) -> str:
    return hashlib.sha256(keys.tobytes() + interpolations.astype("b").tobytes()).hexdigest()[:16]


def _add_curve(fcurves: Any, path: str, index: int, group: str) -> FCurve:
    is_grouped = group and not (4, 4) <= bpy.app.version < (5, 0)
    grouping = {"group_name" if bpy.app.version >= (5, 0) else "action_group": group}
    return fcurves.new(path, index=index, **(grouping if is_grouped else {}))


def _set_keys(fcurve: FCurve, keys: Any) -> None:
    points = fcurve.keyframe_points
    points.clear()
    points.add(len(keys))
    points.foreach_set("co", keys.ravel())
    points.foreach_set("interpolation", [LINEAR] * len(keys))
    fcurve.update()
