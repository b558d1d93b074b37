import { type Discarded, STAGE_FILES, type StageFolder } from "@mien/api";
import { toFileName } from "@mien/core";
import { PROP_SCALE } from "@mien/settings";
import type { Importer } from "../files/add-files.ts";
import { api, call } from "../server/api.ts";
import { amendSettings, patchSettings } from "../server/changes.ts";
import { fetched, revisions } from "../server/fetched.ts";
import { performerName, view } from "../server/state.ts";
import { goToStage } from "../shell/navigation.ts";
import { freeName, splitExtension } from "../text.ts";

const MAX_NAME_LENGTH = 56;

export const pictureList = fetched(api.backgrounds.$get, () => ({}), revisions.backgrounds);
export const propFileList = fetched(api.props.$get, () => ({}), revisions.props);

export const fileProblems = view(({ stage }) => stage.problems);

/** Stores a file under a name that replaces nothing, and gives that. */
async function store(folder: StageFolder, file: File): Promise<string> {
  const taken = (await call(api[folder].$get)).files.map(({ name }) => name);
  const [stem, ending] = splitExtension(file.name);
  const name = freeName(toFileName(stem), taken, ending);
  await call(api[folder][":name{.+}"].$put, { param: { name }, query: {} }, file);
  return name;
}

export const deleteFile = (folder: StageFolder, name: string): Promise<Discarded> =>
  call(api[folder][":name{.+}"].$delete, { param: { name } });

/** In metres. A prop outside this range was built in other units or to no scale, and starts at a hat's size. */
const BELIEVABLE_SIZE = { from: 0.015, to: 1.5 };
const HAT_SIZE = 0.3;

async function startingScale(file: string): Promise<number> {
  const { size } = await call(api["prop-sizes"][":name{.+}"].$get, { param: { name: file } });
  if (size >= BELIEVABLE_SIZE.from && size <= BELIEVABLE_SIZE.to) return 1;
  return Math.min(Math.max(Number((HAT_SIZE / size).toPrecision(2)), PROP_SCALE.least), PROP_SCALE.most);
}

/** Puts a file from `props/` on the performer's head, from where the user moves it. Gives the prop's name. */
export async function addProp(file: string): Promise<string> {
  const plain = splitExtension(file)[0]
    .replace(/[^\p{L}\p{M}\p{N} _.-]/gu, " ")
    .replace(/^[^\p{L}\p{N}]+/u, "");
  const scale = await startingScale(file);
  let name = "";
  await amendSettings(({ stage }) => {
    name = freeName([...plain].slice(0, MAX_NAME_LENGTH).join("").trim() || "prop", Object.keys(stage.props));
    return { stage: { props: { [name]: { file, performer: performerName.value, scale, shown: true } } } };
  });
  return name;
}

/** A GLB is an avatar, unless it is dropped on the list of props. */
export const propImporter: Importer = {
  accepts: (name, zone) => zone === "props" && STAGE_FILES.props.pattern.test(name),
  begin: () => async (file) => ({ outcome: `is now the prop ${await addProp(await store("props", file))}` }),
};

/** A picture that is dropped anywhere else is only stored: it may be a stray texture, and the stage is on air. */
export const pictureImporter: Importer = {
  accepts: (name) => STAGE_FILES.backgrounds.pattern.test(name),
  begin: (_, zone) => async (file) => {
    const picture = await store("backgrounds", file);
    if (zone !== "backgrounds") return { outcome: "is now among the backgrounds", show: () => goToStage("picture") };
    await patchSettings({ stage: { picture } });
    return { outcome: "is now the background" };
  },
};
