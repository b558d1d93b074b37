"""Brings takes onto the built-in character in a Blender with a window, and saves that window as screen.png."""

import math
import os
import subprocess
import sys
import traceback

import bpy
from mathutils import Euler


def steps():
    window = bpy.context.window_manager.windows[0]
    for kind in ("DOPESHEET_EDITOR", "PROPERTIES", "OUTLINER", "VIEW_3D"):
        area = next(area for area in window.screen.areas if area.type == kind)
        with bpy.context.temp_override(window=window, area=area):
            if kind == "VIEW_3D":
                bpy.ops.screen.area_split(direction="HORIZONTAL", factor=0.28)
            else:
                bpy.ops.screen.area_close()
        yield
    timeline, view = sorted(window.screen.areas, key=lambda area: area.y)
    with bpy.context.temp_override(window=window, area=view):
        bpy.data.batch_remove(bpy.data.objects)
        bpy.ops.import_scene.gltf(filepath=sys.argv[-1])
        rig = next(item for item in bpy.context.scene.objects if item.pose)
        bpy.context.view_layer.objects.active = rig
        bpy.ops.mien.connect()
        bpy.ops.mien.choose_all()
        bpy.ops.mien.bring_in("EXEC_DEFAULT", True)
    window.scene.frame_end = 216
    window.scene.frame_set(49)

    space = view.spaces.active
    space.show_region_ui = True
    space.overlay.show_overlays = False
    space.shading.light = "FLAT"
    space.shading.color_type = "VERTEX"
    space.region_3d.view_rotation = Euler((math.radians(88), 0, math.radians(10))).to_quaternion()
    space.region_3d.view_location = (0.1, 0, 1.3)
    space.region_3d.view_distance = 2
    timeline.type = "NLA_EDITOR"
    timeline.spaces.active.show_region_ui = False
    timeline.spaces.active.dopesheet.show_shapekeys = False
    timeline.spaces.active.dopesheet.show_missing_nla = False
    yield
    next(region for region in view.regions if region.type == "UI").active_panel_category = "Mien"
    view.tag_redraw()
    strips = next(region for region in timeline.regions if region.type == "WINDOW")
    with bpy.context.temp_override(window=window, area=timeline, region=strips):
        bpy.ops.nla.view_all()
    yield
    yield
    # Blender's own screenshot is black under software rendering.
    grab = ["-f", "x11grab", "-draw_mouse", "0", "-i", os.environ["DISPLAY"], "-frames:v", "1", "screen.png"]
    subprocess.run(["ffmpeg", *grab], check=True)


def advance(remaining=steps()):
    """Takes one step, and lets the window draw before the next."""
    try:
        next(remaining)
    except StopIteration:
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    return 1


bpy.context.preferences.view.show_splash = False
bpy.app.timers.register(advance, first_interval=1)
