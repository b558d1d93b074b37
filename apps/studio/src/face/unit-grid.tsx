import { FACE_REGIONS, FACE_UNITS, type FaceRegion, type FaceUnit, OPPOSITE_UNIT, regionOf, UNIT } from "@mien/core";
import type { ComponentChildren, VNode } from "preact";
import { labelOf } from "../text.ts";

interface UnitRow {
  label: string;
  /** One unit, or a left and its right. */
  units: FaceUnit[];
  /** Whether the two belong together. Moving both ways at once, or both eyes inward, is seldom meant. */
  isSymmetric: boolean;
}

function rowOf(unit: FaceUnit): UnitRow {
  const twin = FACE_UNITS[OPPOSITE_UNIT[UNIT[unit]]];
  const shape = unit.slice(regionOf(unit).length).replace(/Left$/, "");
  const units = twin === unit ? [unit] : [unit, twin];
  return { label: labelOf(shape || "sideways"), units, isSymmetric: shape !== "" && !/^Look(In|Out)/.test(shape) };
}

const rowsOf = (region: FaceRegion): UnitRow[] =>
  FACE_UNITS.filter((unit) => regionOf(unit) === region && !unit.endsWith("Right")).map(rowOf);

export const UNIT_ROWS = Object.fromEntries(FACE_REGIONS.map((region) => [region, rowsOf(region)])) as Record<
  FaceRegion,
  UnitRow[]
>;

interface UnitGridProps {
  heading(region: FaceRegion): ComponentChildren;
  /** Gives a keyed element. */
  cell(unit: FaceUnit, row: UnitRow): VNode;
}

/** The 52 units by region, with each pair on one row. */
export function UnitGrid({ heading, cell }: UnitGridProps): ComponentChildren {
  return FACE_REGIONS.map((region) => (
    <div key={region} class="region">
      <div class="unit-row heading">
        <h3>{heading(region)}</h3>
        {UNIT_ROWS[region].some(({ units }) => units.length > 1) &&
          ["Left", "Right"].map((side) => <small key={side}>{side}</small>)}
      </div>
      {UNIT_ROWS[region].map((row) => (
        <div key={row.label} class="unit-row">
          <span>{row.label}</span>
          {row.units.map((unit) => cell(unit, row))}
        </div>
      ))}
    </div>
  ));
}
