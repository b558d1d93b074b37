import type { VNode } from "preact";
import { call } from "../server/api.ts";
import { ownRoute, patchPerformer } from "../server/changes.ts";
import { hasLiveSource, performerSettings, tracking } from "../server/state.ts";
import { Button } from "../ui/button.tsx";
import { Section } from "../ui/layout.tsx";
import { Switch } from "../ui/switch.tsx";
import { announce } from "../ui/toasts.ts";
import { WALK_SECONDS } from "../viewport/countdown.ts";
import { CalibrationState } from "./calibration.tsx";
import { SmoothingSlider } from "./smoothing-slider.tsx";

async function calibrate(): Promise<void> {
  await call("POST", ownRoute("/body/standing"), { delay: WALK_SECONDS });
  announce("Saved your stance");
}

export function BodySettings(): VNode {
  const { body } = performerSettings.value;
  const hasBody = hasLiveSource.value && tracking.value.body !== "none";
  const hint = hasBody
    ? `Takes out the tracker's crouch and lean. You get ${WALK_SECONDS} seconds to walk into view.`
    : "The body needs a phone of its own, with Mien Sender or a VMC app.";
  return (
    <>
      <Section title="Standing calibration" actions={<CalibrationState part="body" />} hint={hint}>
        <Button
          look={hasBody && !body.calibration ? "primary" : ""}
          disabled={!hasLiveSource.value}
          onClick={calibrate}
        >
          Calibrate standing
        </Button>
      </Section>
      <Section title="Body">
        <Switch
          label="Lock planted feet"
          hint="Keeps them from sliding over the floor."
          checked={body.footLock}
          onChange={(footLock) => patchPerformer({ body: { footLock } })}
        />
        <SmoothingSlider value={body.smoothing} onChange={(smoothing) => patchPerformer({ body: { smoothing } })} />
      </Section>
    </>
  );
}
