import { rm } from "node:fs/promises";
import { join, parse } from "node:path";
import { MAX_IMPORT_BYTES, MAX_IMPORT_FILES } from "@mien/api";
import { UserError } from "@mien/core";
import { makeFolder, temporaryPathIn } from "@mien/files";
import { Hono } from "hono";
import * as z from "zod";
import type { ServerContext } from "../context.ts";
import { receiveFiles } from "../http/receive-files.ts";
import { validated } from "../http/requests.ts";
import type { JobWorker } from "../worker/job-worker.ts";
import type { TakeStore } from "./take-store.ts";

const importQuerySchema = z.object({ name: z.string().min(1).max(1000).optional(), smooth: z.stringbool().optional() });

const UPLOAD = {
  maxBytes: MAX_IMPORT_BYTES,
  hint: `Send a motion file, or up to ${MAX_IMPORT_FILES} files of one folder, as multipart/form-data.`,
  maxFiles: MAX_IMPORT_FILES,
};

/** Makes a take of an uploaded motion file, or of the files of a folder. */
export function importRoute({ workspace, notifier }: ServerContext, store: TakeStore, worker: JobWorker) {
  return new Hono().post("/takes", validated("query", importQuerySchema), async (request) => {
    const folder = temporaryPathIn(workspace.dir);
    // The user knows the files by their own names, and never saw the folder.
    const reword = (text: string): string => text.replaceAll(join(folder, "/"), "").replaceAll(folder, "The folder");
    try {
      await makeFolder(folder);
      const files = await receiveFiles(request, folder, UPLOAD);
      const input = files.length === 1 ? join(folder, files[0]) : folder;
      const stem = parse(files.find((file) => /(?<!^frame_log)\.csv$/i.test(file)) ?? files[0]).name;
      const { name = stem, smooth } = request.req.valid("query");
      const { warnings, ...take } = await store.create({ name, slate: stem }, (output) =>
        worker.run("convert", input, { output, smooth }, request.req.raw.signal),
      );
      notifier.changed("takes");
      return request.json({ ...take, warnings: warnings.map(reword) });
    } catch (error) {
      throw error instanceof UserError ? new UserError(error.code, reword(error.message), error) : error;
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  });
}
