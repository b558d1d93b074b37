// Pages read this file, so it has no schemas: those would add zod to the viewer's download.
import type { Light, Place, Prop, Shot, StageSettings } from "./stage.ts";

export const FRAMINGS = ["face", "bust", "full"] as const;
export type Framing = (typeof FRAMINGS)[number];

export const LOOKS = ["plain", "studio", "daylight", "evening", "night", "toon"] as const;
export type LookName = (typeof LOOKS)[number];

/** What each look has where `light` leaves it open. */
export const LOOK_LIGHTS: Record<LookName, { direction: number; shadows: boolean }> = {
  plain: { direction: 29, shadows: false },
  studio: { direction: 40, shadows: true },
  daylight: { direction: -30, shadows: true },
  evening: { direction: 50, shadows: true },
  night: { direction: -15, shadows: true },
  toon: { direction: 24, shadows: true },
};

export const isFraming = (name: string): name is Framing => FRAMINGS.includes(name as Framing);

/** All that decides the picture besides avatars and frames. Viewers are sent it, and takes record it. */
export interface StageState {
  /** The preset in use, or the one that `shot` starts from. */
  framing: Framing;
  /** The saved shot in use. */
  shot: (Shot & { name: string }) | null;
  /** Seconds that the camera takes to get to that framing or shot. 0 is a cut. */
  glide: number;
  /** Every saved shot, since a link may name one. */
  shots: Record<string, Shot>;
  places: Record<string, Place>;
  look: LookName;
  light: Light;
  background: string | null;
  gradient: string | null;
  /** A path in the workspace, or an address once it has been through `withFiles`. So is each prop's `file`. */
  picture: string | null;
  /** Only those that are shown. */
  props: (Omit<Prop, "shown"> & { name: string })[];
}

export const DEFAULT_STAGE: StageState = {
  framing: "bust",
  shot: null,
  glide: 0.6,
  shots: {},
  places: {},
  look: "plain",
  light: { direction: null, warmth: 0, strength: 1, shadows: null },
  background: null,
  gradient: null,
  picture: null,
  props: [],
};

export const picturePath = (name: string): string => `backgrounds/${name}`;
export const propPath = (name: string): string => `props/${name}`;

export function stageStateOf({ delay: _delay, framing, picture, props, ...same }: StageSettings): StageState {
  const state: StageState = {
    ...same,
    framing: DEFAULT_STAGE.framing,
    shot: null,
    picture: picture && picturePath(picture),
    props: Object.entries(props).flatMap(([name, { shown, file, ...prop }]) =>
      shown ? { name, file: propPath(file), ...prop } : [],
    ),
  };
  return withShot(state, framing);
}

/** Points the camera at a preset or a saved shot. Any other name changes nothing. */
export function withShot(state: StageState, name: string | null): StageState {
  if (name === null) return state;
  if (isFraming(name)) return { ...state, framing: name, shot: null };
  if (!Object.hasOwn(state.shots, name)) return state;
  const shot = state.shots[name];
  return { ...state, framing: shot.framing, shot: { name, ...shot } };
}

export const shotNameOf = ({ shot, framing }: StageState): string => shot?.name ?? framing;

export function filesOf({ picture, props }: Pick<StageState, "picture" | "props">): string[] {
  return [...new Set([...(picture ? [picture] : []), ...props.map(({ file }) => file)])];
}

/** Replaces each file's path by its address. One that has none is left out. */
export function withFiles(state: StageState, addressOf: (file: string) => string | null): StageState {
  return {
    ...state,
    picture: state.picture && addressOf(state.picture),
    props: state.props.flatMap((prop) => {
      const file = addressOf(prop.file);
      return file ? { ...prop, file } : [];
    }),
  };
}

/** The stage of a take from `t` seconds on. */
export interface StageChange {
  t: number;
  state: StageState;
}

/** The stage of a take at `t`: the same object until its next change. Null if the take has none, as one from a file. */
export function stageAt(changes: readonly StageChange[], t: number): StageState | null {
  return (changes.findLast((change) => change.t <= t) ?? changes.at(0))?.state ?? null;
}

/**
 * A take's shot, places and props under the present look and background, which a chroma key may depend on. With
 * `cast`, `performer` plays the take's `track`, and the others on stage keep their own places and props.
 */
export function withDirection(
  present: StageState,
  recorded: StageState | null,
  cast?: { track: string; performer: string },
): StageState {
  if (!recorded) return present;
  const { framing, shot, glide, places, props } = recorded;
  if (!cast) return { ...present, framing, shot, glide, places, props };
  const { track, performer } = cast;
  return {
    ...present,
    framing,
    shot: shot?.performer === track ? { ...shot, performer } : shot,
    glide,
    places: Object.fromEntries([
      ...Object.entries(present.places).filter(([name]) => name !== performer),
      ...Object.entries(places).flatMap(([name, place]) => (name === track ? [[performer, place]] : [])),
    ]),
    props: [
      ...present.props.filter((prop) => prop.performer !== performer),
      ...props.flatMap((prop) => (prop.performer === track ? { ...prop, performer } : [])),
    ],
  };
}
