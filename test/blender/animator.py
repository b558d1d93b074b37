"""Uses the installed extension as an animator would, and notes what the scene then holds."""

import json
import os
import shutil
import sys
import time
import types
from pathlib import Path

import bpy

given = json.loads(Path("given.json").read_text())
seen = {}
mien = bpy.ops.mien
extension = sys.modules["bl_ext.user_default.mien"]


def select(name):
    bpy.context.view_layer.objects.active = bpy.context.scene.objects[name]


def open_scene(name):
    path = shutil.copyfile(f"{given['scenes']}/mpfb-{name}.blend", os.path.abspath(f"{name}.blend"))
    bpy.ops.wm.open_mainfile(filepath=path)
    bpy.context.scene.render.fps = 24
    select("Human")
    return bpy.data.objects["Human"].parent


def reopen(name="saved.blend"):
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(name), compress=False)
    bpy.ops.wm.open_mainfile(filepath=os.path.abspath(name))
    return os.path.getsize(name)


def bring_in(names, **choices):
    mien.connect()
    state = bpy.context.window_manager.mien
    usual = {"parts": {"face", "head", "body", "hands"}, "at_scene_start": False, "start": 1001, "in_sequence": False}
    for name, value in {**usual, **choices}.items():
        setattr(state, name, value)
    for take in state.takes:
        take.chosen = take.name in names
    mien.bring_in("EXEC_DEFAULT", True)


def refusal(action):
    try:
        action()
    except RuntimeError as error:
        return str(error)


def pose():
    """Joints in Mien's axes, and the shape keys of every mesh."""
    bpy.context.view_layer.update()
    items = [item for item in bpy.context.scene.objects if not item.name.endswith("metarig")]
    [rig] = [item for item in items if item.pose]
    heads = {bone.name: rig.matrix_world @ bone.head for bone in rig.pose.bones}
    meshes = [item.data for item in items if item.type == "MESH" and item.data.shape_keys]
    return {
        "joints": {name: [head.x, head.z, -head.y] for name, head in heads.items() if name[:4] not in ("MCH-", "ORG-")},
        "shapes": [[key.name, key.value] for mesh in meshes for key in mesh.shape_keys.key_blocks[1:]],
    }


def poses(start=1001):
    return [bpy.context.scene.frame_set(start + frame) or pose() for frame in given["frames"]]


def contents():
    scene = bpy.context.scene
    owners = [owner for owner in (*bpy.data.objects, *bpy.data.shape_keys) if owner.animation_data]
    strips = [strip for owner in owners for track in owner.animation_data.nla_tracks for strip in track.strips]
    sounds = scene.sequence_editor.sequences if scene.sequence_editor else []
    return {
        "actions": {action.name: sorted({curve.data_path for curve in action.fcurves}) for action in bpy.data.actions},
        "active": [owner.animation_data.action.name for owner in owners if owner.animation_data.action],
        "strips": sorted([strip.name, strip.frame_start, strip.frame_end] for strip in strips),
        "tracks": [[track.name for track in owner.animation_data.nla_tracks] for owner in owners],
        "markers": sorted([marker.name, marker.frame] for marker in scene.timeline_markers),
        "sounds": [[sound.name, sound.frame_final_start, sound.frame_final_end] for sound in sounds],
        "blocks": [len(blocks) for blocks in (bpy.data.objects, bpy.data.meshes, bpy.data.collections)],
        "soundFiles": [os.path.exists(bpy.path.abspath(sound.filepath)) for sound in bpy.data.sounds],
    }


def give_action(rig, bone, path):
    rig.pose.bones[bone].keyframe_insert(path, frame=1)
    rig.animation_data.action.name = "Mine"


def both_takes(name, bone):
    give_action(open_scene(name), bone, "scale")
    bpy.context.scene.timeline_markers.new("mine", frame=5)
    result = seen[name] = {"before": contents()}
    bpy.ops.ed.undo_push()
    bring_in(["walk", "speech"])
    bpy.ops.ed.undo()
    result["undone"] = contents()
    bring_in(["walk", "speech"])
    result["once"] = contents()
    bring_in(["walk", "speech"], start=1)
    reopen()
    result.update(twice=contents(), poses=poses())
    bring_in(["grip"], parts={"hands"})
    bpy.context.scene.frame_set(1002)
    result["grip"] = pose()


def parts_and_refusals():
    rig = open_scene("game-engine")
    give_action(rig, "upperarm_l", "rotation_euler")
    bring_in(["walk"], parts={"body"})
    bring_in(["speech", "voiced"], parts={"face"})
    seen["parts"] = {**contents(), "poses": poses()}
    extension.server.find("").call("PATCH", "/takes/voiced", b'{"trim":{"from":0,"until":3}}')
    bring_in(["voiced"], parts={"face"})
    seen["lengthened"] = contents()
    seen["refusals"] = [refusal(lambda: bring_in([]))]
    preferences = bpy.context.preferences.addons[extension.__name__].preferences
    for place in ("nowhere", given["link"][:-1], given["link"].split("?")[0], given["link"], ""):
        preferences.place = place
        seen["refusals"].append(refusal(mien.connect))


def own_keys():
    def curve(action, shape):
        return bpy.data.actions[action].fcurves.find(f'key_blocks["!ex-{shape}"].value')

    def note():
        actions = [action.name for action in bpy.data.actions if action.name.startswith("line face")]
        [track] = bpy.data.objects["Human"].data.shape_keys.animation_data.nla_tracks
        return {
            "jaws": {name: curve(name, "jawOpen").evaluate(10) for name in actions},
            "scale": bpy.data.actions["line body"].fcurves.find('pose.bones["head"].scale').evaluate(10),
            "end": track.strips[0].frame_end,
            "volume": bpy.context.scene.sequence_editor.sequences[0].volume,
        }

    open_scene("game-engine")
    bring_in(["line"])
    curve("line face", "jawOpen").keyframe_points.insert(10, 0.875)
    bpy.data.actions["line body"].fcurves.new('pose.bones["head"].scale').keyframe_points.insert(10, 2)
    bpy.data.objects["Human"].data.shape_keys.animation_data.nla_tracks[0].strips[0].action_frame_end = 30
    bpy.context.scene.sequence_editor.sequences[0].volume = 0.5
    reopen()
    bring_in(["line"])
    seen["edited"] = {"same": note()}
    extension.server.find("").call("PATCH", "/takes/line", b'{"trim":{"from":1,"until":3}}')
    bring_in(["line"])
    reopen()
    seen["edited"]["trimmed"] = note()


def thirty_takes():
    open_scene("game-engine")
    before = reopen()
    bring_in([f"batch/{index}" for index in range(30)], in_sequence=True)
    seen["thirty"] = {"growth": reopen() - before, **contents()}


def linked():
    rig = open_scene("game-engine")
    library = bpy.data.collections.new("Character")
    for item in (rig, *rig.children):
        library.objects.link(item)
    bpy.data.libraries.write(os.path.abspath("library.blend"), {library})
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.link(directory=os.path.abspath("library.blend/Collection"), filename="Character")
    seen["linked"] = {"refusal": refusal(lambda: bring_in(["walk"]))}
    bpy.ops.object.make_override_library()
    select("Human.rig")
    bring_in(["walk", "speech"])
    reopen()
    seen["linked"]["poses"] = poses()


def imported(name):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=f"{given['avatars']}/{name}-assembled.glb")
    select(next(item.name for item in bpy.context.scene.objects if item.pose))
    bring_in(["walk", "speech"])
    seen[name] = poses()


def live_and_send(name):
    open_scene(name)
    bring_in(["walk"], start=5000)
    before = [pose(), contents()]
    mien.live()
    # Blender runs no timers without a window.
    deadline = time.monotonic() + 60
    while not extension.live.following.before and time.monotonic() < deadline:
        time.sleep(extension.live.update())
    during = pose()
    mien.live()
    after_live = [pose(), contents()]
    mien.send()
    seen[f"live {name}"] = {"before": before, "during": during, "after": after_live, "sent": [pose(), contents()]}


def with_mpfb():
    """MPFB cannot be installed here, so this stands in for the services of it that the extension calls."""
    def set_expression(mesh, weights):
        for unit, weight in weights.items():
            key = mesh.shape_key_add(name=f"!ex-{unit}", from_mix=False)
            key.data[0].co.z += 0.01
            key.value = weight

    holding = types.SimpleNamespace
    sys.modules["stand_in.mpfb.services"] = holding(
        __spec__=None,
        FaceService=holding(set_expression=set_expression, is_faceunits01_installed=lambda: True),
        ObjectService=holding(object_is_basemesh=lambda mesh: mesh.name == "Human"),
        LocationService=holding(get_user_data=os.path.abspath),
    )
    open_scene("game-engine")
    bpy.context.preferences.addons.new().module = "stand_in.mpfb"
    mesh = bpy.data.objects["Human"]
    for key in [key for key in mesh.data.shape_keys.key_blocks if key.name.startswith("!ex-")]:
        mesh.shape_key_remove(key)
    bring_in(["speech"])
    seen["units"] = poses()
    mien.copy_expressions(to_mpfb=True)
    mien.copy_expressions(to_mpfb=False)


def as_fbx():
    open_scene("game-engine")
    bring_in(["walk", "speech"], at_scene_start=True)
    scene = bpy.context.scene
    start = scene.frame_start
    scene.frame_end = start + max(given["frames"])
    for item in scene.objects:
        item.select_set(True)
    exec(given["fbxRecipe"])
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=os.path.abspath("take.fbx"), anim_offset=0)
    seen["fbx"] = poses(start)


both_takes("game-engine", "Root")
both_takes("rigify", "root")
parts_and_refusals()
own_keys()
thirty_takes()
linked()
imported("mpfb")
imported("mixamo-cm")
live_and_send("rigify")
live_and_send("game-engine")
as_fbx()
with_mpfb()
Path("seen.json").write_text(json.dumps(seen))
