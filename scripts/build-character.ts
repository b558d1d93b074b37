import { mkdir, writeFile } from "node:fs/promises";
import { buildCharacter } from "@mien/character/model";

const dist = new URL("../dist/", import.meta.url);
await mkdir(dist, { recursive: true });
await writeFile(new URL("character.glb", dist), await buildCharacter());
