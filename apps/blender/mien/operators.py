"""What the panel's buttons do."""

import json
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty
from bpy.types import Context, Operator

from . import character, live, mpfb, send, server, takes
from .server import Problem, Server, segment


def preferences(context: Context) -> Any:
    return context.preferences.addons[__package__].preferences


class Action:
    """Connects afresh, since a server that was restarted may have moved, and reports what went wrong."""

    report: Any

    def run(self, context: Context, mien: Server, state: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            self.run(context, server.find(preferences(context).place), context.window_manager.mien)
        except (Problem, OSError) as problem:
            self.report({"ERROR"}, str(problem))
            return {"CANCELLED"}
        return {"FINISHED"}


def _query(state: Any) -> dict[str, str]:
    if not state.parts:
        raise Problem("Choose at least one part.")
    return {"parts": ",".join(state.parts), **({"performer": state.performer} if state.performer else {})}


def _prepare(context: Context, mien: Server, with_face: bool) -> character.Character:
    live.stop()
    found = character.find(context)
    if with_face:
        mpfb.load_face_units(found, mien.call("GET", "/blender")["units"])
    return found


class Connect(Action, Operator):
    """Connect to Mien and list its takes"""

    bl_idname = "mien.connect"
    bl_label = "Connect"

    def run(self, context: Context, mien: Server, state: Any) -> None:
        chosen = {take.name for take in state.takes if take.chosen}
        state.takes.clear()
        state.performers.clear()
        for name in mien.call("GET", "/blender")["performers"]:
            state.performers.add().name = name
        if state.performer not in state.performers:
            state.performer = state.performers[0].name if state.performers else ""
        for entry in mien.call("GET", "/takes")["takes"]:
            if entry["info"]:
                take = state.takes.add()
                trim = entry["edits"]["trim"] or {"from": 0, "until": entry["info"]["duration"]}
                take.name, take.seconds = entry["name"], trim["until"] - trim["from"]
                take.chosen = take.name in chosen


class ChooseAll(Operator):
    """Tick every take, or none if all are ticked"""

    bl_idname = "mien.choose_all"
    bl_label = "All or None"

    def execute(self, context: Context) -> set[str]:
        listed = context.window_manager.mien.takes
        chosen = not all(take.chosen for take in listed)
        for take in listed:
            take.chosen = chosen
        return {"FINISHED"}


class BringIn(Action, Operator):
    """Put the ticked takes on the selected character, or update those that it has"""

    bl_idname = "mien.bring_in"
    bl_label = "Bring In Takes"
    bl_options = {"UNDO"}

    def run(self, context: Context, mien: Server, state: Any) -> None:
        names = [take.name for take in reversed(state.takes) if take.chosen]
        if not names:
            raise Problem("Tick the takes to bring in.")
        scene, query = context.scene, _query(state)
        if scene.is_nla_tweakmode:
            raise Problem("A strip is being edited. Press Tab in the NLA editor, and try again.")
        found = _prepare(context, mien, "face" in state.parts)
        description = found.describe()
        # Every take is fetched before any is written, so that a failure leaves no half of the work.
        fetched = [takes.fetch(mien, name, description, scene, state.sound, **query) for name in names]
        character.make_editable(found)
        first = scene.frame_start if state.at_scene_start else state.start
        starts = takes.choose_starts(found, fetched, first, state.in_sequence)
        for take in takes.stacked(fetched):
            for warning in takes.write(scene, found, take, starts[take.name]) + take.baked["warnings"]:
                self.report({"WARNING"}, f"{take.name}: {warning}")
        self.report({"INFO"}, f"Takes brought in: {len(fetched)}.")
        last = max(starts[take.name] + take.baked["lastFrame"] for take in fetched)
        if last > scene.frame_end:
            self.report({"WARNING"}, f"The takes last until frame {last}. To play them all, raise the scene's End.")


class Live(Action, Operator):
    """Make the selected character follow the show, until this is pressed again"""

    bl_idname = "mien.live"
    bl_label = "Live"

    def execute(self, context: Context) -> set[str]:
        if not live.following:
            return Action.execute(self, context)
        live.stop()
        return {"FINISHED"}

    def run(self, context: Context, mien: Server, state: Any) -> None:
        found = _prepare(context, mien, "face" in state.parts)
        live.start(found, mien.open("POST", "/blender/live", found.describe(), **_query(state)))


class Send(Action, Operator):
    """Make the selected character the performer's avatar in Mien"""

    bl_idname = "mien.send"
    bl_label = "Send Character to Mien"

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Switch to Object Mode first")
        return bool(context.mode == "OBJECT")

    def run(self, context: Context, mien: Server, state: Any) -> None:
        live.stop()
        found = character.find(context)
        glb = send.export(context, found, mien.call("GET", "/blender")["units"])
        name = "-".join(map(bpy.path.clean_name, [Path(bpy.data.filepath).stem or "untitled", found.name])) + ".glb"
        report = mien.call("PUT", f"/avatars/{segment(name)}", glb, overwrite="true")["report"]
        wear = json.dumps({"avatar": name}).encode()
        mien.call("PUT", f"/performers/{segment(state.performer or 'main')}/avatar", wear)
        self.report({"INFO"}, f"{name} is on stage.")
        for warning in report["warnings"]:
            self.report({"WARNING"}, f"{warning['message']} {warning['hint']}")


class CopyExpressions(Action, Operator):
    """Copy the expressions that the other library lacks. None is replaced"""

    bl_idname = "mien.copy_expressions"
    bl_label = "Copy Expressions"

    to_mpfb: BoolProperty()

    def run(self, context: Context, mien: Server, state: Any) -> None:
        copied, skipped = mpfb.copy_to_mpfb(mien) if self.to_mpfb else mpfb.copy_from_mpfb(mien)
        self.report({"INFO"}, f"Expressions copied: {copied}.")
        for reason in skipped:
            self.report({"WARNING"}, reason)
