import { fileURLToPath } from "node:url";

/** `dist/`, as seen from the bundle's chunks in `dist/node/`. */
export const BUNDLED_ASSETS = fileURLToPath(new URL("..", import.meta.url));
