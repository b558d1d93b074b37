import type { ModelData, ModelMorph, MorphShare, VrmExpression } from "../model.ts";

/** Something with one weight: the morphs of one name on every mesh that has it, or a VRM expression. */
export interface Shape {
  names: string[];
  morphs: MorphShare[];
  expression: VrmExpression | null;
}

export function morphOf({ meshes }: ModelData, { mesh, morph }: MorphShare): ModelMorph {
  return meshes[mesh].morphs[morph];
}

/** Gathers the morph that `pick` chooses on each mesh, among those that move something. Null if there is none. */
export function morphShape({ meshes }: ModelData, pick: (morphs: ModelMorph[]) => number): Shape | null {
  const names = new Set<string>();
  const morphs = meshes.flatMap((mesh, index) => {
    const moving = mesh.morphs.filter(({ centre }) => centre);
    const chosen: ModelMorph | undefined = moving[pick(moving)];
    if (!chosen) return [];
    names.add(chosen.name);
    return { mesh: index, morph: mesh.morphs.indexOf(chosen), weight: 1 };
  });
  return morphs.length > 0 ? { names: [...names], morphs, expression: null } : null;
}

/** Null for an expression that is missing or binds nothing that moves. */
export function expressionShape(model: ModelData, expression: VrmExpression | undefined): Shape | null {
  if (!expression) return null;
  const morphs = expression.morphs.filter((share) => share.weight !== 0 && morphOf(model, share).centre);
  return morphs.length > 0 || expression.changesMaterials ? { names: [expression.name], morphs, expression } : null;
}
