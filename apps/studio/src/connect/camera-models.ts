import type { FetchModel } from "@mien/camera";
import { api, call, send } from "../server/api.ts";
import { ask } from "../ui/ask.tsx";

/** Asks before the models are first downloaded, and throws at a no. Gives the function that makes them ready. */
export async function agreeToModels(): Promise<() => Promise<FetchModel>> {
  const { missing } = await call(api.camera.models.$get);
  if (missing.length > 0) {
    const megabytes = Math.ceil(missing.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6);
    await ask({
      title: "Download the tracking models?",
      text: `Tracking needs Google's MediaPipe models (${megabytes} MB, Apache 2.0 licence). Mien fetches them once from ${new URL(missing[0].url).host} and keeps them. Tracking runs in this page, and no picture leaves it.`,
      action: "Download",
      look: "primary",
    });
  }
  return async () => {
    if (missing.length > 0) await call(api.camera.models.$post, { json: { agree: true } });
    return (file) => send(api.camera.models[":file"].$get, { param: { file } });
  };
}
