import type { LayerOptions } from "../layers.ts";

export interface LibraryEntry<Content> {
  /** The relative path without `.json`. */
  name: string;
  /** The name inside the file, or else the file's. */
  label: string;
  builtIn: boolean;
  content: Content;
  warnings: string[];
}

export interface LibraryListing<Content> {
  entries: LibraryEntry<Content>[];
  /** Files that could not be read. */
  skipped: { name: string; reason: string }[];
}

/** A saved stack of expressions. */
export interface Mix {
  format_version: number;
  name: string;
  tags: string[];
  /** `asset` is as in MPFB: the expression's relative path, with `.json`. */
  layers: ({ asset: string } & Omit<LayerOptions, "fade">)[];
}

export interface ActiveLayer extends LayerOptions {
  kind: "expression" | "pose";
  /** Its name in the library of that kind. */
  asset: string;
  /** The cue that turned it on. */
  cue?: string;
}

/** Answers a deletion, which `POST /api/trash/ID/restore` undoes. */
export interface Discarded {
  trash: string;
}
