"""Writes the curves that Mien makes of a take as actions on NLA strips, with the take's markers and sound."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from bpy.types import ID, Action, NlaStrip, Scene

from . import actions
from .character import Character
from .server import Server, segment

# The custom properties that say which take something was made of, and how many frames that had.
TAKE = "mien_take"
LENGTH = "mien_length"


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


def _start_of(strip: NlaStrip) -> int:
    """Where the take's first frame is, though the strip may have been cut to start later."""
    return round(float(strip.frame_start - strip.action_frame_start))


def choose_starts(character: Character, fetched: list[Take], first: int, in_sequence: bool) -> dict[str, int]:
    """A take that was brought in before stays where it is now. In a sequence, the new ones follow all of those."""
    owners: list[ID] = sum(_owners(character).values(), [])
    starts = {take.name: _start_of(strip) for take in fetched for strip in _strips(owners, take.name)[:1]}
    ends = [starts[take.name] + take.baked["lastFrame"] + 1 for take in fetched if take.name in starts]
    free = max([first, *ends]) if in_sequence else first
    for take in sorted(fetched, key=_by_name):
        if take.name not in starts:
            starts[take.name] = free
            free += take.baked["lastFrame"] + 1 if in_sequence else 0
    return starts


def stacked(fetched: list[Take]) -> list[Take]:
    """From the lowest track up. A take of fewer bones goes above, so that speech has the neck over a walk."""
    return sorted(fetched, key=lambda take: -sum("bone" in curve for curve in take.baked["curves"]))


def write(scene: Scene, character: Character, take: Take, start: int) -> list[str]:
    """Gives what the animator should know of their own actions."""
    notes = []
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
        if kept := actions.update(action, owners[0], [(items[0], curve) for items, curve in zip(holders, curves)]):
            del kept[TAKE]
            kept.name, kept.use_fake_user = f"{action.name} edited", True
            notes.append(f"The take has changed curves that you edited. Your version is now the action {kept.name}.")
        for owner in owners:
            animation = owner.animation_data or owner.animation_data_create()
            strips = _strips([owner], take.name)
            if not strips and _hides(animation, action):
                notes.append(f"The active action {animation.action.name} would hide it, and is now a strip beneath it.")
                _push_down(animation)
            for strip in strips or [_add_strip(animation, action, start, "NOTHING")]:
                # A strip that the animator has cut stays so, until the take's length changes.
                if not strips or action.get(LENGTH) != end:
                    strip.action_frame_end = end
        action[TAKE], action[LENGTH] = take.name, end

    label = f"{character.name}/{take.name}"
    for marker in [marker for marker in scene.timeline_markers if marker.get(TAKE) == label]:
        scene.timeline_markers.remove(marker)
    for marker in take.baked["markers"]:
        scene.timeline_markers.new(marker["label"] or take.name, frame=start + marker["frame"])[TAKE] = label
    if take.sound:
        _place_sound(scene, take, label, start)
    return notes


def _hides(animation: Any, action: Action) -> bool:
    """Blender plays the active action over all strips."""
    replaces = animation.action and animation.action_blend_type == "REPLACE" and animation.action_influence == 1
    return bool(replaces and actions.paths(animation.action) & actions.paths(action))


def _add_strip(animation: Any, action: Action, start: int, extrapolation: str) -> NlaStrip:
    track = animation.nla_tracks.new()
    track.name = action.name
    strip = track.strips.new(action.name, start, action)
    strip.extrapolation = extrapolation
    if actions.HAS_SLOTS:
        strip.action_slot = animation.action_slot if action == animation.action else action.slots[0]
    return strip


def _push_down(animation: Any) -> None:
    action = animation.action
    _add_strip(animation, action, int(action.frame_range[0]), animation.action_extrapolation)
    animation.action = None


def _place_sound(scene: Scene, take: Take, label: str, start: int) -> None:
    editor = scene.sequence_editor or scene.sequence_editor_create()
    strips = editor.strips if bpy.app.version >= (4, 4) else editor.sequences
    earlier = [strip for strip in strips if strip.get(TAKE) == label]
    # The same sound keeps the volume and cuts that the animator gave it.
    if any(strip.sound and strip.sound.filepath == take.sound and strip.frame_start == start for strip in earlier):
        return
    for strip in earlier:
        sound = strip.sound
        strips.remove(strip)
        if sound and not sound.users:
            bpy.data.sounds.remove(sound)
    # Blender moves a strip up to the first channel that is free.
    strips.new_sound(take.name, take.sound, 1, start)[TAKE] = label
