import { AVATAR_FILE, MAPPING_FILE } from "@mien/api";
import { toFileName, UserError } from "@mien/core";
import type { AvatarMapping, AvatarReport } from "@mien/retarget";
import { computed } from "@preact/signals";
import type { Importer } from "../files/add-files.ts";
import { droppedPaths } from "../files/dropped-paths.ts";
import { type Answer, api, call, isProblem, performerApi } from "../server/api.ts";
import { ownInput } from "../server/changes.ts";
import { fetched, revisions } from "../server/fetched.ts";
import { wornAvatar } from "../server/state.ts";
import { goToStage, openPanel } from "../shell/navigation.ts";
import { takeImporter } from "../takes/take-importer.ts";
import { freeName, splitExtension } from "../text.ts";
import { defineUndo } from "../ui/undo.ts";

export type AvatarDetails = Answer<typeof performerApi.avatar.$get>;

export const avatarList = fetched(api.avatars.$get, () => ({}), revisions.avatars);

export const avatarDetails = fetched(
  performerApi.avatar.$get,
  ownInput,
  computed(() => `${revisions.avatars.value} ${wornAvatar.value.hash}`),
);

/** Null is the built-in character. */
export function wear(avatar: string | null, wearer = ownInput()): Promise<unknown> {
  return call(performerApi.avatar.$put, { ...wearer, json: { avatar } });
}

const showAvatars = (): void => goToStage("avatar");

const SIDE_EXTENSIONS = [".bin", ".png", ".jpg", ".jpeg", ".webp", ".ktx2", ".avif", ".tga", ".bmp", ".tif", ".dds"];
export const AVATAR_EXTENSIONS = [".glb", ".gltf", ".vrm", ".fbx", ...SIDE_EXTENSIONS];

const isSideFile = (name: string): boolean => SIDE_EXTENSIONS.includes(splitExtension(name)[1].toLowerCase());
const hasSideFiles = (name: string): boolean => /\.(gltf|fbx)$/i.test(name);

/** An FBX may hold a character and its motion, so where it is dropped says which is wanted. */
function isAvatar(name: string, zone?: string): boolean {
  const wantsMotion = zone === "clips" || openPanel.value === "Takes" || openPanel.value === "Expressions";
  return AVATAR_FILE.test(name) || (/\.fbx$/i.test(name) && !wantsMotion);
}

/** The server makes one GLB of a model and whichever of the side files it uses. */
function formOf(model: File, all: File[]): FormData {
  const form = new FormData();
  for (const file of [model, ...all.filter(({ name }) => isSideFile(name))])
    form.append("file", file, droppedPaths.get(file) ?? file.name);
  return form;
}

/** For each drop, the names that its avatars were given, by their files' names with and without the extension. */
const storedBy = new WeakMap<File[], Map<string, string>>();

/** Stores each under a name that replaces nothing, and wears the first that can be read. */
export const avatarImporter: Importer = {
  accepts: (name, zone, all) =>
    isAvatar(name, zone) ||
    (isSideFile(name) && all.some((file) => hasSideFiles(file.name) && isAvatar(file.name, zone))),
  begin(all, zone) {
    const stored = new Map<string, string>();
    storedBy.set(all, stored);
    const wearer = ownInput();
    let isDressed = false;
    return async (file) => {
      if (isSideFile(file.name)) return null;
      const taken = (await call(api.avatars.$get)).avatars.map((avatar) => avatar.name);
      const [stem, ending] = splitExtension(file.name);
      const isPacked = hasSideFiles(file.name);
      const name = freeName(toFileName(stem), taken, isPacked ? ".glb" : ending);
      const body = isPacked ? formOf(file, all) : file;
      let report: AvatarReport | undefined;
      try {
        ({ report } = await call(api.avatars[":name{.+}"].$put, { param: { name } }, body));
      } catch (error) {
        if (isProblem(error, "AVATAR_NO_MESH")) return takeImporter.begin(all)(file);
        throw error;
      }
      stored.set(stem, name).set(file.name, name);
      const warnings = report?.warnings.flatMap(({ code, message, hint }) =>
        /_IMAGES$|_COLLAPSED_/.test(code) ? [message, hint] : [],
      );
      const as = name === file.name ? "" : `, as ${name}`;
      if (isDressed) return { outcome: `is now among the avatars${as}`, warnings };
      await wear(name, wearer);
      isDressed = true;
      // A new user's next step is in Connect, unless the avatar's report has something that they must see.
      const staysInConnect = zone === "connect" && report?.talks && report.blinks;
      return { outcome: `is now worn${as}`, warnings, show: staysInConnect ? undefined : showAvatars };
    };
  },
};

export function saveMapping(json: AvatarMapping, wearer = ownInput(), version?: string): Promise<unknown> {
  return call(performerApi.avatar.mapping.$put, { ...wearer, query: { version }, json });
}

const mappingApi = api.mappings[":name{.+}"];

interface ReplacedMapping extends Pick<AvatarDetails, "name" | "origin" | "mapping"> {
  wearer: ReturnType<typeof ownInput>;
  /** Of the mapping that replaced it. */
  version?: string;
}

const offerMappingUndo = defineUndo<ReplacedMapping>("mapping", {
  target: ({ wearer }) => `the avatar of ${wearer.param.performer}`,
  // The server compares the mapping's version. A file outside the workspace can be reached only while it is worn.
  isUnchanged: async ({ origin, wearer }) =>
    origin === "workspace" || (await call(performerApi.avatar.$get, wearer)).origin === origin,
  revert: ({ name, origin, mapping, wearer, version }) =>
    origin === "workspace"
      ? call(mappingApi.$put, { param: { name }, query: { version }, json: mapping ?? {} })
      : saveMapping(mapping ?? {}, wearer, version),
});

async function mapWorn(file: File, wearer: ReturnType<typeof ownInput>, before: AvatarDetails): Promise<void> {
  const { name, origin, mapping } = before;
  const query = { version: before.mappingVersion };
  const { mappingVersion: version } = await call(performerApi.avatar.mapping.$put, { ...wearer, query }, file);
  offerMappingUndo(`Mapped ${name} by ${file.name}`, { name, origin, mapping, wearer, version });
}

/** Gives a mapping to the avatar that it came with, or else to the one that is worn. */
export const mappingImporter: Importer = {
  accepts: (name) => MAPPING_FILE.test(name),
  begin: (all) => async (file) => {
    const wearer = ownInput();
    const worn = await call(performerApi.avatar.$get, wearer);
    const stored = storedBy.get(all);
    const isOnly = all.filter((other) => isAvatar(other.name)).length === 1;
    const name = stored
      ? isOnly
        ? [...stored.values()][0]
        : stored.get(file.name.replace(MAPPING_FILE, ""))
      : worn.name;
    if (name === undefined) {
      throw new UserError("MAPPING_UNMATCHED", "No avatar of its name was added with it.", {
        hint: "Wear the one that it is for, and drop it again by itself.",
      });
    }
    if (name === worn.name) await mapWorn(file, wearer, worn);
    else await call(mappingApi.$put, { param: { name }, query: {} }, file);
    return { outcome: `is now the mapping of ${name}`, show: showAvatars };
  },
};
