"""Writes the curves that Mien makes of a take as actions on NLA strips, with the take's markers and sound."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy
from bpy.types import ID, Action, NlaStrip, Scene

from .character import Character
from .server import Server, segment

# The custom property that says which take something was made of.
TAKE = "mien_take"
HAS_SLOTS = bpy.app.version >= (4, 4)
LINEAR = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["LINEAR"].value


@dataclass
class Take:
    name: str
    baked: dict[str, Any]
    sound: str | None


def fetch(server: Server, name: str, description: bytes, scene: Scene, with_sound: bool, **query: str) -> Take:
    fps = f"{scene.render.fps / scene.render.fps_base:.6f}"
    baked = server.call("POST", f"/blender/takes/{segment(name)}", description, fps=fps, **query)
    return Take(name, baked, _save_sound(server, name) if with_sound and baked["hasSound"] else None)


def _save_sound(server: Server, name: str) -> str:
    """The file is named by its content, so that it never replaces one that an earlier version of the scene plays."""
    with server.open("GET", f"/takes/{segment(name)}/export", format="wav") as response:
        wav = response.read()
    folder = "//mien-sound" if bpy.data.filepath else bpy.utils.extension_path_user(__package__, path="sound")
    path = f"{folder}/{bpy.path.clean_name(name)[:60]}-{hashlib.sha256(wav).hexdigest()[:8]}.wav"
    file = Path(bpy.path.abspath(path))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(wav)
    return path


def _owners(character: Character) -> dict[str, list[ID]]:
    return {
        "bone": [character.rig] if character.rig else [],
        "shape": [mesh.data.shape_keys for mesh in character.shaped],
    }


def _strips(owners: list[ID], name: str) -> list[NlaStrip]:
    tracks = [track for owner in owners if owner.animation_data for track in owner.animation_data.nla_tracks]
    strips = [strip for track in tracks for strip in track.strips if strip.action and not strip.action.library]
    return [strip for strip in strips if strip.action.get(TAKE) == name]


def _by_name(take: Take) -> list[Any]:
    """Puts "Line 2" before "Line 10"."""
    return [int(part) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", take.name.casefold()))]


def choose_starts(character: Character, fetched: list[Take], first: int, in_sequence: bool) -> dict[str, int]:
    """A take that was brought in before stays where it is now. In a sequence, the new ones follow all of those."""
    owners: list[ID] = sum(_owners(character).values(), [])
    starts = {take.name: round(strip.frame_start) for take in fetched for strip in _strips(owners, take.name)[:1]}
    ends = [starts[take.name] + take.baked["lastFrame"] + 1 for take in fetched if take.name in starts]
    free = max([first, *ends]) if in_sequence else first
    for take in sorted(fetched, key=_by_name):
        if take.name not in starts:
            starts[take.name] = free
            free += take.baked["lastFrame"] + 1 if in_sequence else 0
    return starts


def write(scene: Scene, character: Character, take: Take, start: int, push_down: bool) -> list[str]:
    """Gives the names of the active actions that cover the take."""
    covering = []
    end = max(1, take.baked["lastFrame"])
    for kind, owners in _owners(character).items():
        curves = [curve for curve in take.baked["curves"] if kind in curve]
        holders = [character.holders(curve) for curve in curves]
        owners = [owner for owner in owners if any(item.id_data == owner for items in holders for item in items)]
        if not owners:
            continue
        earlier = _strips(owners, take.name)
        title = f"{take.name} {'face' if kind == 'shape' else 'body'}"
        action = earlier[0].action if earlier else bpy.data.actions.new(title)
        action[TAKE] = take.name
        fcurves = _fcurves(action, owners[0])
        fcurves.clear()
        for curve, [holder, *_] in zip(curves, holders):
            _write_curve(fcurves, holder, curve)
        for owner in owners:
            animation = owner.animation_data or owner.animation_data_create()
            if animation.action and push_down:
                _push_down(animation)
            for strip in _strips([owner], take.name) or [_add_strip(animation, action, start, "NOTHING")]:
                strip.action_frame_end = end
            if animation.action and _paths(animation.action) & _paths(action):
                covering.append(animation.action.name)

    label = f"{character.name}/{take.name}"
    for marker in [marker for marker in scene.timeline_markers if marker.get(TAKE) == label]:
        scene.timeline_markers.remove(marker)
    for marker in take.baked["markers"]:
        scene.timeline_markers.new(marker["label"] or take.name, frame=start + marker["frame"])[TAKE] = label
    if take.sound:
        _place_sound(scene, take, label, start)
    return covering


def _fcurves(action: Action, owner: ID) -> Any:
    if not HAS_SLOTS:
        return action.fcurves
    if not action.layers:
        action.slots.new(id_type=owner.id_type, name=owner.name)
        action.layers.new("Layer").strips.new(type="KEYFRAME")
    return action.layers[0].strips[0].channelbag(action.slots[0], ensure=True).fcurves


def _paths(action: Action) -> set[str]:
    bags = [bag for layer in action.layers for bag in layer.strips[0].channelbags] if HAS_SLOTS else [action]
    return {curve.data_path for bag in bags for curve in bag.fcurves}


def _write_curve(fcurves: Any, holder: Any, curve: dict[str, Any]) -> None:
    name, count = curve["property"], len(curve["frames"])
    path = holder.path_from_id() + (name if name.startswith("[") else f".{name}")
    for index, values in enumerate(numpy.reshape(curve["values"], (count, -1)).T):
        group = {"group_name" if bpy.app.version >= (5, 0) else "action_group": holder.name}
        is_grouped = "bone" in curve and not (4, 4) <= bpy.app.version < (5, 0)
        fcurve = fcurves.new(path, index=index, **(group if is_grouped else {}))
        fcurve.keyframe_points.add(count)
        fcurve.keyframe_points.foreach_set("co", numpy.column_stack([curve["frames"], values]).astype("f").ravel())
        fcurve.keyframe_points.foreach_set("interpolation", [LINEAR] * count)
        fcurve.update()


def _add_strip(animation: Any, action: Action, start: int, extrapolation: str) -> NlaStrip:
    track = animation.nla_tracks.new()
    track.name = action.name
    strip = track.strips.new(action.name, start, action)
    strip.extrapolation = extrapolation
    if HAS_SLOTS:
        strip.action_slot = animation.action_slot if action == animation.action else action.slots[0]
    return strip


def _push_down(animation: Any) -> None:
    action = animation.action
    strip = _add_strip(animation, action, int(action.frame_range[0]), animation.action_extrapolation)
    strip.blend_type = animation.action_blend_type
    animation.action = None


def _place_sound(scene: Scene, take: Take, label: str, start: int) -> None:
    editor = scene.sequence_editor or scene.sequence_editor_create()
    strips = editor.strips if bpy.app.version >= (4, 4) else editor.sequences
    for strip in [strip for strip in strips if strip.get(TAKE) == label]:
        sound = strip.sound
        strips.remove(strip)
        if sound and not sound.users:
            bpy.data.sounds.remove(sound)
    # Blender moves a strip up to the first channel that is free.
    strips.new_sound(take.name, take.sound, 1, start)[TAKE] = label
