import type { FaceUnit, FaceWeights } from "@mien/core";
import type { VNode } from "preact";
import { UNIT_ROWS, UnitGrid } from "../face/unit-grid.tsx";
import { Button } from "../ui/button.tsx";
import { Slider } from "../ui/slider.tsx";
import { spell } from "../words.ts";

interface UnitSlidersProps {
  units: FaceWeights;
  /** Moves both sides of a shape together. */
  symmetry: boolean;
  onChange(change: FaceWeights): void;
}

const whole = (value: number): string => String(Math.round(100 * value));

export function UnitSliders({ units, symmetry, onChange }: UnitSlidersProps): VNode {
  const set = (changed: FaceUnit[], value: number): void =>
    onChange(Object.fromEntries(changed.map((unit) => [unit, value])));
  return (
    <section aria-label="Face units">
      <UnitGrid
        heading={(region) => {
          const raised = UNIT_ROWS[region].flatMap((row) => row.units).filter((unit) => units[unit]);
          return (
            <>
              {spell(region)}
              {raised.length > 0 && (
                <Button label={`Clear ${region}`} look="ghost small" onClick={() => set(raised, 0)}>
                  Clear
                </Button>
              )}
            </>
          );
        }}
        cell={(unit, row) => (
          <Slider
            key={unit}
            bare
            label={unit}
            initial={0}
            format={whole}
            value={units[unit] ?? 0}
            onChange={(value) => set(symmetry && row.isSymmetric ? row.units : [unit], value)}
          />
        )}
      />
    </section>
  );
}
