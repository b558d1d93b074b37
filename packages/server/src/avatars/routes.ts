import { existsSync } from "node:fs";
import { rm, stat, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { AVATAR_FILE, howToConvertModel, MAX_AVATAR_FILES } from "@mien/api";
import { quote, UserError } from "@mien/core";
import { resolveInside, temporaryPathIn, throwExplained, writeAtomically } from "@mien/files";
import { MAX_AVATAR_BYTES, MAX_MAPPING_BYTES, mappingPathOf, mappingPathsOf } from "@mien/formats";
import { type AvatarMapping, type AvatarReport, parseMapping } from "@mien/retarget";
import { type Context, Hono } from "hono";
import { merge } from "rxjs";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { receiveFiles } from "../http/receive-files.ts";
import { attachment, overwriteQuerySchema, streamBody, validated } from "../http/requests.ts";
import type { Performer } from "../performers/performer.ts";
import { listWithSizes } from "../workspace/file-sizes.ts";
import { readVersioned } from "../workspace/versions.ts";
import { watchFile, watchFolder } from "../workspace/watch.ts";
import { describeAvatar, type LoadedAvatar } from "./load-avatar.ts";
import { Mappings } from "./mappings.ts";

const versionQuerySchema = z.object({ version: z.string().optional() });
const mappingInput = validated("json", z.custom<AvatarMapping>());

const UPLOAD = {
  maxBytes: MAX_AVATAR_BYTES,
  maxFiles: MAX_AVATAR_FILES,
  keepsFolders: true,
  hint: `Send the model and then its side files, up to ${MAX_AVATAR_FILES} in all, as multipart/form-data.`,
};

export function startAvatars(context: ServerContext) {
  const { workspace, options, stage, notifier } = context;
  const worn = options.avatar ? [options.avatar, ...Object.values(mappingPathsOf(options.avatar))] : [];
  const mappings = new Mappings(workspace);
  const changed = async (): Promise<void> => {
    await stage.refresh();
    notifier.changed("avatars");
  };
  const watching = merge(watchFolder(workspace.folder("avatars")), ...worn.map(watchFile)).subscribe(() =>
    changed().catch(notifier.fail),
  );
  const routes = new Hono()
    .route("/", storeRoutes(context, mappings, changed))
    .route("/", wearingRoutes(context, mappings, changed));
  const close = (): Promise<void> => {
    watching.unsubscribe();
    return stage.worker.close();
  };
  return { routes, close };
}

function storeRoutes(
  { workspace, performers, stage, notifier }: ServerContext,
  mappings: Mappings,
  changed: () => Promise<void>,
) {
  const folder = workspace.folder("avatars");
  const pathOf = (name: string, use: "existing" | "new"): string => {
    if (AVATAR_FILE.test(name)) return resolveInside(folder, name, use);
    throw new UserError("AVATAR_UNSUPPORTED", `${quote(name)} is not named like an avatar.`, {
      hint: howToConvertModel(name) ?? "Use a .glb, .gltf or .vrm file.",
    });
  };
  const importForm = async (request: Context, output: string): Promise<AvatarReport> => {
    const received = temporaryPathIn(workspace.dir);
    try {
      const files = await receiveFiles(request, received, UPLOAD);
      return await stage.worker.run("importAvatar", received, { files, output });
    } finally {
      await rm(received, { recursive: true, force: true });
    }
  };

  return new Hono()
    .get("/character.glb", (request) =>
      request.body(stage.builtIn.glb as Uint8Array<ArrayBuffer>, 200, {
        "Content-Type": "model/gltf-binary",
        ...attachment("mien-character.glb"),
      }),
    )
    .get("/avatars", async (request) => request.json({ avatars: await listWithSizes(folder, AVATAR_FILE) }))
    .put("/avatars/:name{.+}", validated("query", overwriteQuerySchema), async (request) => {
      const name = request.req.param("name");
      const path = pathOf(name, "new");
      const { overwrite } = request.req.valid("query");
      let report: AvatarReport | undefined;
      const receive = async (temporary: string): Promise<void> => {
        if (request.req.header("content-type")?.startsWith("multipart/form-data")) {
          report = await importForm(request, temporary);
        } else {
          await writeFile(temporary, streamBody(request, MAX_AVATAR_BYTES));
          report = await stage.worker.run("checkUploadedAvatar", temporary, basename(path));
        }
        // A file that is replaced on request is a new export of the same model, and keeps its mapping.
        if (!existsSync(path)) await mappings.admit(path, temporary);
        else if (overwrite) await workspace.keepCopy(path, "avatars");
      };
      await writeAtomically(path, receive, { overwrite });
      await changed();
      return request.json({ name, report });
    })
    .delete("/avatars/:name{.+}", async (request) => {
      const path = pathOf(request.req.param("name"), "existing");
      await stat(path).catch(throwExplained(path));
      const wearers = performers.list().filter(({ avatar }) => avatar.path === path);
      for (const performer of wearers) await stage.wear(performer, null);
      const mapping = await mappings.detach(path);
      const wearAgain = async (): Promise<void> => {
        await mapping.afterRestore();
        // Whoever has put on another since keeps that.
        for (const performer of performers.list())
          if (wearers.includes(performer) && performer.avatar.origin === "built-in")
            await stage.wear(performer, request.req.param("name")).catch(notifier.fail);
      };
      const trash = await workspace.discard([path, mapping.path], wearAgain);
      await changed();
      return request.json({ trash, wearers: wearers.map(({ name }) => name) });
    })
    .put("/mappings/:name{.+}", validated("query", versionQuerySchema), mappingInput, async (request) => {
      const path = pathOf(request.req.param("name"), "existing");
      const mappingVersion = await mappings.save(path, request.req.valid("json"), request.req.valid("query").version);
      await changed();
      return request.json({ mappingVersion });
    });
}

/** The worn mapping lags behind a save, and an edit of it would then overwrite that save under its version. */
async function storedMapping({ path, mapping }: LoadedAvatar) {
  const stored: { mapping: AvatarMapping | null; mappingVersion?: string } = { mapping };
  try {
    const { text, version } = await readVersioned(mappingPathOf(path), MAX_MAPPING_BYTES);
    stored.mappingVersion = version;
    if (text !== null) stored.mapping = parseMapping(text, basename(path));
  } catch {
    // A mapping that cannot be read is in the report.
  }
  return stored;
}

function wearingRoutes({ performers, stage }: ServerContext, mappings: Mappings, changed: () => Promise<void>) {
  const details = async (performer: Performer) => ({
    ...describeAvatar(performer.avatar),
    report: performer.avatar.report,
    ...(await storedMapping(performer.avatar)),
    failure: stage.failureOf(performer),
  });

  return new Hono()
    .basePath("/performers/:performer/avatar")
    .get("/", async (request) => request.json(await details(performers.get(request.req.param("performer")))))
    .put("/", validated("json", z.strictObject({ avatar: z.string().nullable() })), async (request) => {
      const performer = performers.get(request.req.param("performer"));
      await stage.wear(performer, request.req.valid("json").avatar);
      await changed();
      return request.json(await details(performer));
    })
    .put("/mapping", validated("query", versionQuerySchema), mappingInput, async (request) => {
      const performer = performers.get(request.req.param("performer"));
      const { origin, path } = performer.avatar;
      if (origin === "built-in") {
        throw new UserError("BUILT_IN", "The built-in character takes no mapping.", {
          hint: "Save it as a file and wear that to change it.",
        });
      }
      await mappings.save(path, request.req.valid("json"), request.req.valid("query").version);
      await changed();
      return request.json(await details(performer));
    });
}
