"""The side panel, and the choices that it holds."""

from typing import Any

from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import AddonPreferences, Context, Panel, PropertyGroup, UILayout, UIList

from . import live, mpfb
from .operators import preferences

PARTS = ["face", "head", "body", "hands"]


class Preferences(AddonPreferences):
    bl_idname = __package__

    # Here and not in the scene, since a link holds a token.
    place: StringProperty(
        name="Mien", description="Empty for the Mien on this computer, or its workspace folder, or a studio's link"
    )


class ListedTake(PropertyGroup):
    chosen: BoolProperty(name="Bring In")
    seconds: FloatProperty()


class State(PropertyGroup):
    takes: CollectionProperty(type=ListedTake)
    active: IntProperty()
    performers: CollectionProperty(type=PropertyGroup)
    performer: StringProperty(name="Performer")
    parts: EnumProperty(items=[(part, part.title(), "") for part in PARTS], options={"ENUM_FLAG"}, default=set(PARTS))
    at_scene_start: BoolProperty(name="At the Scene's Start", default=True)
    start: IntProperty(name="Start Frame", default=1)
    in_sequence: BoolProperty(name="One After Another", description="By name, or else all at once", default=True)
    sound: BoolProperty(name="With Sound", default=True)


class MIEN_UL_takes(UIList):
    def draw_item(
        self, context: Context, layout: UILayout, data: Any, take: Any, icon: int, owner: Any, active: str
    ) -> None:
        row = layout.split(factor=0.75)
        row.prop(take, "chosen", text=take.name, translate=False)
        row.label(text="{}:{:02}".format(*divmod(round(take.seconds), 60)))


class MIEN_PT_panel(Panel):
    bl_label = "Mien"
    bl_category = "Mien"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Context) -> None:
        layout, state = self.layout, context.window_manager.mien
        layout.prop(preferences(context), "place", text="", placeholder="This computer, or a link")
        layout.operator("mien.connect", text="Refresh" if state.performers else "Connect", icon="LINKED")
        if not state.performers:
            return
        if len(state.performers) > 1:
            layout.prop_search(state, "performer", state, "performers")
        layout.template_list("MIEN_UL_takes", "", state, "takes", state, "active")
        layout.operator("mien.choose_all")
        layout.row(align=True).prop(state, "parts")
        layout.prop(state, "at_scene_start")
        if not state.at_scene_start:
            layout.prop(state, "start")
        for choice in ("in_sequence", "sound"):
            layout.prop(state, choice)
        layout.operator("mien.bring_in", icon="IMPORT")
        layout.separator()
        layout.operator("mien.live", icon="PLAY", depress=bool(live.following))
        layout.operator("mien.send", icon="EXPORT")
        if mpfb.services():
            layout.operator("mien.copy_expressions", text="Copy Expressions to MPFB").to_mpfb = True
            layout.operator("mien.copy_expressions", text="Copy Expressions from MPFB").to_mpfb = False
