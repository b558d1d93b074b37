import { DEFAULT_PERFORMER, performerNameSchema } from "@mien/core";
import * as z from "zod";
import { faceWeightsSchema } from "./face.ts";
import { anyLayerOptionsSchema, clipOptionsSchema, withMode } from "./layer-options.ts";

/** The face that fires a cue, taught by example. */
export const triggerSchema = z.strictObject({
  face: faceWeightsSchema,
  /** Higher fires more readily. */
  sensitivity: z.number().min(0).max(1).default(0.5),
  /** Seconds for which the face must be held. */
  hold: z.number().min(0).max(5).default(0.25),
});
export type Trigger = z.infer<typeof triggerSchema>;

export const cueDurationSchema = z.number().positive().max(3600);

/** In the order in which a hotkey names them. */
export const HOTKEY_MODIFIERS = ["Ctrl", "Alt", "Shift", "Meta"] as const;

// biome-ignore format: grouped by kind
const HOTKEY_CODE = new RegExp(`^(${[
  "Key[A-Z]", "Digit\\d", "F([1-9]|1\\d|2[0-4])", "Numpad(\\d|Multiply|Add|Subtract|Decimal|Divide|Enter)",
  "Arrow(Left|Up|Right|Down)", "Page(Up|Down)", "Home", "End", "Insert", "Delete",
  "Backspace", "Tab", "Enter", "Escape", "Space", "CapsLock", "NumLock", "ScrollLock", "PrintScreen",
  "Semicolon", "Equal", "Comma", "Minus", "Period", "Slash", "Backslash", "Backquote", "Quote", "Bracket(Left|Right)",
].join("|")})$`);

/** Modifiers and one `KeyboardEvent.code`, joined by `+`. It puts the modifiers in order, so that equals compare equal. */
const hotkeySchema = z
  .string()
  .max(64)
  .overwrite((text) => {
    const place = (key: string): number => (HOTKEY_MODIFIERS as readonly string[]).indexOf(key) + 1 || 9;
    return [...new Set(text.split("+"))].sort((a, b) => place(a) - place(b)).join("+");
  })
  .refine(
    (text) => HOTKEY_CODE.test(text.replace(/^(Ctrl\+)?(Alt\+)?(Shift\+)?(Meta\+)?/, "")),
    "expected one key after any of Ctrl, Alt, Shift and Meta, such as Ctrl+Alt+Digit1, Shift+KeyG or F9",
  );

export const cueSchema = anyLayerOptionsSchema
  .extend({
    kind: z.enum(["expression", "pose", "mix", "clip", "shot", "prop"]).default("expression"),
    ...clipOptionsSchema.shape,
    /** Its name in the library of that kind, or among the stage's shots or props. A shot glides for `fade` seconds. */
    asset: z.string().min(1),
    performer: performerNameSchema.default(DEFAULT_PERFORMER),
    behaviour: z.enum(["toggle", "hold", "timed"]).default("toggle"),
    /** Seconds for which a timed cue stays on. */
    duration: cueDurationSchema.default(2),
    /** A `KeyboardEvent.code`, such as `Digit1`. */
    key: z.string().max(32).nullable().default(null),
    /** A key combination that fires it whichever program has the focus, once `hotkeys.enabled` is set. */
    hotkey: hotkeySchema.nullable().default(null),
    /** Of the cues in one group, one at most is on. */
    group: z.string().max(64).nullable().default(null),
    trigger: triggerSchema.nullable().default(null),
  })
  .transform(withMode);
export type Cue = z.infer<typeof cueSchema>;

export const cueNameSchema = z
  .string()
  .regex(
    /^[^\p{Cc}/_.][^\p{Cc}/]{0,63}$/u,
    "a cue's name is 1 to 64 characters, with no /, and starts with neither _ nor a dot",
  );

export const oscSettingsSchema = z.strictObject({
  port: z.int().min(1).max(65535).default(7421),
  /** Takes cues from other machines too. OSC cannot authenticate. */
  remote: z.boolean().default(false),
});
