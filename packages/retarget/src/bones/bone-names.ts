import type { Side } from "../model.ts";

/** A bone's name with its family's habits taken off: `CC_Base_L_Upperarm` and `upper_arm.L` are both left `upperarm`. */
interface BoneName {
  side: Side | null;
  word: string;
  /** The last number in the name, or 0. */
  number: number;
}

const SIDE_TOKENS = new Map<string, Side>([
  ["l", "left"],
  ["left", "left"],
  ["r", "right"],
  ["right", "right"],
]);

// biome-ignore format: one list
const NOISE_TOKENS = new Set([
  "def", "cc", "base", "j", "bip", "c", "adj", "face", "armature", "joint", "jnt", "bone", "bend", "b", "m",
]);

/** A token in nearly every name is the character's own prefix, as in `Character1_LeftArm`. */
const PREFIX_SHARE = 0.85;
const PREFIX_MIN_BONES = 10;

function tokenize(name: string): string[] {
  // three.js takes the colon out of `mixamorig:Hips`.
  const bare = name.replace(/^.*[:|]|^mixamorig\d*/i, "");
  return (bare.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []).map((token) => token.toLowerCase());
}

export function readBoneNames(names: readonly string[]): BoneName[] {
  const tokenLists = names.map(tokenize);
  const counts = new Map<string, number>();
  for (const token of tokenLists.flatMap((tokens) => [...new Set(tokens)])) {
    counts.set(token, (counts.get(token) ?? 0) + 1);
  }
  const prefixCount = Math.max(PREFIX_MIN_BONES, PREFIX_SHARE * names.length);

  return tokenLists.map((tokens) => {
    const name: BoneName = { side: null, word: "", number: 0 };
    for (const token of tokens) {
      const side = SIDE_TOKENS.get(token);
      if (side) name.side = side;
      else if (/\d/.test(token)) name.number = Number(token);
      else if (!NOISE_TOKENS.has(token) && (counts.get(token) ?? 0) < prefixCount) name.word += token;
    }
    // Names in one case, such as `leftforearm`, do not split.
    const [, prefix, rest] = /^(left|right)(.+)/.exec(name.word) ?? [];
    return prefix ? { ...name, side: prefix as Side, word: rest } : name;
  });
}
