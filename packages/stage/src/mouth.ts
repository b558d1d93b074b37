import { createFrame, UNIT } from "@mien/core";
import { Box3, type BufferGeometry, Matrix4, type Mesh, type SkinnedMesh, Vector3 } from "three";
import { MOUTH_ATTRIBUTE } from "./materials.ts";
import type { Performer } from "./performer.ts";

/** In head heights: how deep the lips and front teeth keep their full light, and how much deeper it has fallen to about a third. */
const LIT_DEPTH = 0.044;
const FALLOFF = 0.028;
/** The jaw is what moves by at least this share of the most that anything does. */
const JAW_SHARE = 0.4;
/** A vertex is in the mouth if the face hides it from all of these. None is level, where it might pass between the lips. */
const OUTWARD = [
  [0, 0.7, 1],
  [0, -1.2, 1],
  [1.2, 0.3, 1],
  [-1.2, 0.3, 1],
].map((direction) => new Vector3().fromArray(direction).normalize());
/** Of a point against a triangle, in one direction. Only layers upon layers of faces need more, and those stay lit. */
const MAX_TESTS = 2e7;
const TURN_MS = 6;

/** A mesh as it was posed at one moment. */
interface Posed {
  geometry: BufferGeometry;
  weights: number[];
  /** From the geometry to the performer's spot: one for each bone, or one for a mesh that has none. */
  matrices: Matrix4[];
}

const point = new Vector3();
const delta = new Vector3();

/**
 * Finds how deep in the mouth each vertex of an avatar lies. That goes by shape alone, as teeth, tongue and throat have
 * no common names: they are what the closed face hides, near what `jawOpen` moves.
 */
export async function measureMouth({ avatar, spot, meshes, head }: Performer): Promise<void> {
  const frame = createFrame();
  const [closed, open] = [0, 1].map((jawOpen) => {
    frame.face[UNIT.jawOpen] = jawOpen;
    avatar.update(frame, 0);
    spot.updateMatrixWorld(true);
    const toSpot = spot.matrixWorld.clone().invert();
    return meshes.map((mesh) => poseOf(mesh, toSpot));
  });
  avatar.update(null, 0);

  const height = head.max.y - head.min.y;
  const positions = await inTurns(closed, positionsOf);
  const { jaw, faces } = await findJaw(closed, open, positions, 0.01 * height);
  if (jaw.isEmpty()) return;
  const width = jaw.max.x - jaw.min.x;
  const mouth = jaw.clone().expandByVector(point.set(0.1, 0.35, 0.5).multiplyScalar(width));

  const inside = positions.flatMap((all, mesh) => verticesIn(mouth, all).map((vertex) => ({ mesh, vertex })));
  const points = inside.map(({ mesh, vertex }) => new Vector3().fromArray(positions[mesh], 3 * vertex));
  const around = mouth.clone().expandByScalar(0.6 * width);
  const triangles = faces.flatMap((mesh) => trianglesIn(around, positions[mesh], closed[mesh].geometry));
  const covers = await inTurns(OUTWARD, (direction) => coverOf(points, triangles, direction));

  for (const [place, { mesh, vertex }] of inside.entries()) {
    const depth = Math.min(...covers.map((cover) => cover[place])) / height;
    if (depth > 0.25 * LIT_DEPTH)
      writeDepth(closed[mesh], vertex, (depth - LIT_DEPTH) / FALLOFF, 1 / (height * FALLOFF));
  }
}

/** Like `map`, with room for a picture after each item that has taken long. */
async function inTurns<Item, Result>(items: Item[], work: (item: Item, place: number) => Result): Promise<Result[]> {
  const results: Result[] = [];
  let pauseAt = 0;
  for (const item of items) {
    if (performance.now() > pauseAt) {
      await new Promise((resume) => setTimeout(resume));
      pauseAt = performance.now() + TURN_MS;
    }
    results.push(work(item, results.length));
  }
  return results;
}

function poseOf(mesh: Mesh, toSpot: Matrix4): Posed {
  const own = toSpot.clone().multiply(mesh.matrixWorld);
  const { geometry, skeleton, bindMatrix, bindMatrixInverse } = mesh as SkinnedMesh;
  const matrices = skeleton?.bones.map((bone, place) =>
    [bindMatrixInverse, bone.matrixWorld, skeleton.boneInverses[place], bindMatrix].reduce(
      (product, next) => product.multiply(next),
      own.clone(),
    ),
  );
  return { geometry, weights: [...(mesh.morphTargetInfluences ?? [])], matrices: matrices ?? [own] };
}

/** Calls `visit` with each matrix that carries a vertex, and its share. */
function forCarriers(
  { geometry, matrices }: Posed,
  vertex: number,
  visit: (matrix: Matrix4, share: number) => void,
): void {
  const { skinIndex, skinWeight } = geometry.attributes;
  if (matrices.length === 1) visit(matrices[0], 1);
  for (let i = 0; i < 4 && matrices.length > 1; i++) {
    const share = skinWeight.getComponent(vertex, i);
    if (share > 0) visit(matrices[skinIndex.getComponent(vertex, i)], share);
  }
}

/** Gives the function that adds a vertex's morphs to `out`. */
function morphsOf({ geometry, weights }: Posed): (out: Vector3, vertex: number) => Vector3 {
  const active = (geometry.morphAttributes.position ?? []).flatMap((morph, i) =>
    weights[i] ? { morph, weight: weights[i] } : [],
  );
  return (out, vertex) => {
    for (const { morph, weight } of active) out.addScaledVector(delta.fromBufferAttribute(morph, vertex), weight);
    return out;
  };
}

/** Several times quicker than `getVertexPosition`, which multiplies matrices for every vertex. */
function positionsOf(posed: Posed): Float32Array {
  const { position } = posed.geometry.attributes;
  const out = new Float32Array(3 * position.count);
  const addMorphs = morphsOf(posed);
  const sum = new Vector3();
  const carry = (matrix: Matrix4, share: number): unknown =>
    sum.addScaledVector(delta.copy(point).applyMatrix4(matrix), share);
  for (let vertex = 0; vertex < position.count; vertex++) {
    addMorphs(point.fromBufferAttribute(position, vertex), vertex);
    sum.set(0, 0, 0);
    forCarriers(posed, vertex, carry);
    sum.toArray(out, 3 * vertex);
  }
  return out;
}

/** The box of the closed jaw, and the meshes that have a part in it. */
async function findJaw(
  closed: Posed[],
  open: Posed[],
  positions: Float32Array[],
  least: number,
): Promise<{ jaw: Box3; faces: number[] }> {
  const moves = await inTurns(open, (posed, mesh) => {
    const { weights, matrices } = closed[mesh];
    const isStill =
      weights.every((weight, i) => weight === posed.weights[i]) &&
      matrices.every((matrix, i) => matrix.equals(posed.matrices[i]));
    if (isStill) return new Float32Array();
    const moved = positionsOf(posed);
    return new Float32Array(moved.length / 3).map((_, vertex) =>
      point.fromArray(moved, 3 * vertex).distanceTo(delta.fromArray(positions[mesh], 3 * vertex)),
    );
  });
  const most = moves.reduce((all, distances) => distances.reduce((a, b) => Math.max(a, b), all), 0);
  const threshold = Math.max(least, JAW_SHARE * most);
  const jaw = new Box3();
  const faces = new Set<number>();
  for (const [mesh, distances] of moves.entries()) {
    distances.forEach((distance, vertex) => {
      if (distance < threshold) return;
      jaw.expandByPoint(point.fromArray(positions[mesh], 3 * vertex));
      faces.add(mesh);
    });
  }
  return { jaw, faces: [...faces] };
}

function verticesIn(box: Box3, positions: Float32Array): number[] {
  const vertices: number[] = [];
  for (let vertex = 0; 3 * vertex < positions.length; vertex++)
    if (box.containsPoint(point.fromArray(positions, 3 * vertex))) vertices.push(vertex);
  return vertices;
}

/** Three corners after one another, for each triangle that has one in the box. */
function trianglesIn(box: Box3, positions: Float32Array, { index }: BufferGeometry): Vector3[] {
  const isNear = new Uint8Array(positions.length / 3);
  for (const vertex of verticesIn(box, positions)) isNear[vertex] = 1;
  const at = (place: number): number => (index ? index.getX(place) : place);
  const corners: Vector3[] = [];
  for (let first = 0; first + 2 < (index?.count ?? isNear.length); first += 3) {
    if (!(isNear[at(first)] || isNear[at(first + 1)] || isNear[at(first + 2)])) continue;
    for (let place = first; place < first + 3; place++) corners.push(new Vector3().fromArray(positions, 3 * at(place)));
  }
  return corners;
}

/** How far from each point the outermost triangle lies in a direction. The points are sorted into a grid across it. */
function coverOf(points: Vector3[], corners: Vector3[], direction: Vector3): Float32Array {
  const view = new Matrix4().lookAt(direction, new Vector3(), new Vector3(0, 1, 0)).invert();
  const seen = points.map((each) => each.clone().applyMatrix4(view));
  const { min, max } = new Box3().setFromPoints(seen);
  const side = Math.ceil(Math.sqrt(points.length)) + 1;
  const cellOf = (value: number, axis: "x" | "y"): number =>
    Math.floor(((side - 1) * (value - min[axis])) / (max[axis] - min[axis] || 1));
  const cells = Array.from({ length: side * side }, (): number[] => []);
  for (const [place, { x, y }] of seen.entries()) cells[side * cellOf(y, "y") + cellOf(x, "x")].push(place);

  const cover = new Float32Array(points.length);
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  for (let first = 0, tests = 0; first < corners.length; first += 3) {
    if (tests > MAX_TESTS) return cover.fill(0);
    a.copy(corners[first]).applyMatrix4(view);
    b.copy(corners[first + 1]).applyMatrix4(view);
    c.copy(corners[first + 2]).applyMatrix4(view);
    const area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
    const left = Math.max(0, cellOf(Math.min(a.x, b.x, c.x), "x"));
    const right = Math.min(side - 1, cellOf(Math.max(a.x, b.x, c.x), "x"));
    const top = Math.min(side - 1, cellOf(Math.max(a.y, b.y, c.y), "y"));
    for (let row = Math.max(0, cellOf(Math.min(a.y, b.y, c.y), "y")); row <= top; row++) {
      for (let column = left; column <= right; column++) {
        const cell = cells[side * row + column];
        tests += 1 + cell.length;
        for (const place of cell) {
          const { x, y, z } = seen[place];
          const toB = ((x - a.x) * (c.y - a.y) - (c.x - a.x) * (y - a.y)) / area;
          const toC = ((b.x - a.x) * (y - a.y) - (x - a.x) * (b.y - a.y)) / area;
          if (toB >= 0 && toC >= 0 && toB + toC <= 1)
            cover[place] = Math.max(cover[place], a.z + toB * (b.z - a.z) + toC * (c.z - a.z) - z);
        }
      }
    }
  }
  return cover;
}

/** A morph that brings a vertex forward, as `tongueOut` does, takes `perMetre` off its depth for each metre. */
function writeDepth(posed: Posed, vertex: number, depth: number, perMetre: number): void {
  const forward = new Vector3();
  forCarriers(posed, vertex, ({ elements }, share) => {
    forward.addScaledVector(point.set(elements[2], elements[6], elements[10]), share * perMetre);
  });
  const atRest = morphsOf(posed)(point.set(0, 0, 0), vertex).dot(forward);
  const attribute = posed.geometry.attributes[MOUTH_ATTRIBUTE];
  attribute.setXYZW(vertex, forward.x, forward.y, forward.z, depth + Math.max(atRest, 0));
  attribute.needsUpdate = true;
}
