"""Builds a figure with Mixamo's names, makes it walk, and exports that in every way into the folder given after --."""

import json
import math
import sys

import bpy
from mathutils import Euler, Matrix, Vector

folder = sys.argv[-1]
FRAMES = 48
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 30
scene.frame_start, scene.frame_end = 1, FRAMES

# An A-pose with Z up, facing -Y: name, parent, head, tail.
BONES = [
    ("Hips", None, (0, 0, 1), (0, 0, 1.1)),
    ("Spine", "Hips", (0, 0.005, 1.1), (0, 0.01, 1.22)),
    ("Spine1", "Spine", (0, 0.01, 1.22), (0, 0.015, 1.35)),
    ("Spine2", "Spine1", (0, 0.015, 1.35), (0, 0.02, 1.5)),
    ("Neck", "Spine2", (0, 0.02, 1.5), (0, 0, 1.6)),
    ("Head", "Neck", (0, 0, 1.6), (0, 0, 1.8)),
]
for side, x in (("Left", 1), ("Right", -1)):
    def chain(parent, names, points):
        for name, head, tail in zip(names, points, points[1:]):
            BONES.append((side + name, parent, *[(x * a, b, c) for a, b, c in (head, tail)]))
            parent = side + name

    chain("Hips", ["UpLeg", "Leg", "Foot", "ToeBase"],
          [(0.09, 0, 0.94), (0.09, -0.01, 0.52), (0.09, 0.01, 0.09), (0.09, -0.13, 0.02), (0.09, -0.2, 0.02)])
    chain("Spine2", ["Shoulder", "Arm", "ForeArm", "Hand"],
          [(0.05, 0.02, 1.44), (0.17, 0.02, 1.43), (0.37, 0.03, 1.23), (0.56, 0.02, 1.04), (0.62, 0.02, 0.98)])
    for place, finger in enumerate(["Index", "Middle", "Ring"]):
        chain(side + "Hand", [f"Hand{finger}{n}" for n in (1, 2, 3)],
              [(0.63 + 0.02 * n, 0.02 * place, 0.97 - 0.02 * n) for n in range(4)])

rig = bpy.data.objects.new("Armature", bpy.data.armatures.new("Armature"))
scene.collection.objects.link(rig)
bpy.context.view_layer.objects.active = rig
bpy.ops.object.mode_set(mode="EDIT")
for name, parent, head, tail in BONES:
    bone = rig.data.edit_bones.new("mixamorig:" + name)
    bone.head, bone.tail = head, tail
    bone.parent = parent and rig.data.edit_bones["mixamorig:" + parent]
bpy.ops.object.mode_set(mode="OBJECT")
bones = {bone.name.split(":")[1]: bone for bone in rig.pose.bones}


def turn(name, frame, *degrees):
    bone = bones[name]
    rest = bone.bone.matrix_local.to_quaternion()
    bone.rotation_quaternion = rest.inverted() @ Euler([math.radians(d) for d in degrees]).to_quaternion() @ rest
    bone.keyframe_insert("rotation_quaternion", frame=frame)


for frame in range(1, FRAMES + 1):
    # It begins in the middle of a stride, bowed.
    phase = 2 * math.pi * (frame + 5) / 24
    turn("Hips", frame, 0, 0, 30 + 5 * math.sin(phase))
    for name in ("Spine", "Spine1", "Spine2"):
        turn(name, frame, 12 * max(0, 1 - frame / 20), 0, -3 * math.sin(phase))
    for side, x in (("Left", 1), ("Right", -1)):
        swing, lift = x * math.sin(phase), max(0, x * math.cos(phase))
        thigh, knee = -25 * swing - 15 * lift, 5 + 55 * lift
        turn(side + "UpLeg", frame, thigh, 0, 0)
        turn(side + "Leg", frame, knee, 0, 0)
        turn(side + "Foot", frame, -thigh - knee + 30 * lift - 15 * max(0, swing) ** 4, 0, 0)
        turn(side + "Arm", frame, 25 * swing, x * 30, 0)
        turn(side + "ForeArm", frame, -25 + 10 * swing, 0, x * (-25 + 10 * swing))
    turn("LeftHandIndex2", frame, 0, 60 * (frame - 1) / (FRAMES - 1), 0)
    scene.frame_set(frame)
    lowest = min(bones[side + "Foot"].head.z - bones["Hips"].head.z for side in ("Left", "Right"))
    travel = Vector((0.015 * frame, -0.026 * frame, -0.91 - lowest))
    bones["Hips"].location = bones["Hips"].bone.matrix_local.to_quaternion().inverted() @ travel
    bones["Hips"].keyframe_insert("location", frame=frame)

# A skin with a shape key and an embedded image, and a camera: all of which three's loader would want a browser for.
bpy.ops.mesh.primitive_cube_add()
skin = bpy.context.object
skin.parent = rig
skin.modifiers.new("skin", "ARMATURE").object = rig
skin.vertex_groups.new(name="mixamorig:Head").add(range(8), 1, "ADD")
skin.shape_key_add(name="Basis")
for name in ("jawOpen", "blush"):
    key = skin.shape_key_add(name=name)
    key.data[0].co.z += 0.1
    for frame in range(1, FRAMES + 1):
        key.value = frame / FRAMES
        key.keyframe_insert("value", frame=frame)
material = bpy.data.materials.new("skin")
material.use_nodes = True
texture = material.node_tree.nodes.new("ShaderNodeTexImage")
texture.image = bpy.data.images.new("skin", 2, 2)
texture.image.filepath_raw = folder + "/skin.png"
texture.image.save()
material.node_tree.links.new(texture.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0])
skin.data.materials.append(material)
bpy.ops.object.camera_add()

def y_up(vector):
    return [vector.x, vector.z, -vector.y]

frames = []
for frame in range(1, FRAMES + 1):
    scene.frame_set(frame)
    moment = {}
    for name, bone in bones.items():
        change = bone.matrix.to_quaternion() @ bone.bone.matrix_local.to_quaternion().inverted()
        moment[name] = {"position": y_up(bone.head), "turn": [*y_up(change), change.w]}
    frames.append(moment)
with open(folder + "/truth.json", "w") as file:
    json.dump(frames, file)

scene.frame_set(1)
for up, forward in (("Y", "-Z"), ("Z", "Y")):
    options = dict(axis_up=up, axis_forward=forward, bake_anim_simplify_factor=0, bake_anim_use_nla_strips=False)
    bpy.ops.export_scene.fbx(filepath=f"{folder}/skin-{up}.fbx", bake_anim_use_all_actions=False,
                             path_mode="COPY", embed_textures=True, **options)
    bpy.ops.export_scene.fbx(filepath=f"{folder}/bones-{up}.fbx", object_types={"ARMATURE"}, **options)

# By default Blender leaves out the keys that a straight line stands in for, so each axis has times of its own.
bpy.ops.export_scene.fbx(filepath=folder + "/skin-simplified.fbx", bake_anim_use_all_actions=False,
                         bake_anim_use_nla_strips=False)

bpy.ops.object.select_all(action="DESELECT")
rig.select_set(True)
bpy.context.view_layer.objects.active = rig
bpy.ops.export_anim.bvh(filepath=folder + "/walk-Z.bvh", frame_start=1, frame_end=FRAMES)
rig.data.transform(Matrix.Rotation(-math.pi / 2, 4, "X"))
rig.data.update_tag()
bpy.context.view_layer.update()
bpy.ops.export_anim.bvh(filepath=folder + "/walk-Y.bvh", frame_start=1, frame_end=FRAMES, root_transform_only=True)
