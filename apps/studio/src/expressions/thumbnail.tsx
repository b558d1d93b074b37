import { stackExpressions } from "@mien/blend";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { useInView } from "../ui/in-view.ts";
import { type Content, findEntry } from "./library.ts";
import { type Look, STILL_SIZE, stills } from "./stills.ts";

function lookOf(content: Content): Look {
  if ("face_units" in content) return { face: content.face_units };
  if ("joints" in content) return { joints: content.joints, height: content.height };
  const stack = content.layers.flatMap(({ asset, weight }) => {
    const found = findEntry("expression", asset)?.content;
    return found && "face_units" in found ? { units: found.face_units, weight } : [];
  });
  return { face: stackExpressions(stack) };
}

/** The performer's own avatar in an expression, pose or mix. It holds a picture only while it is in view. */
export function Thumbnail({ content }: { content: Content | undefined }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const isInView = useInView(canvas);
  const fresh = isInView && content ? lookOf(content) : null;
  const look = useMemo(() => fresh, [JSON.stringify(fresh)]);
  const painter = stills.value;
  useEffect(() => {
    const target = canvas.current;
    if (!target) return;
    if (!look) target.width = target.height = 1;
    else {
      return painter?.request(look, (still) => {
        target.width = target.height = STILL_SIZE;
        target.getContext("2d")?.drawImage(still, 0, 0);
      });
    }
  }, [look, painter]);
  return <canvas ref={canvas} class="thumbnail" width={1} height={1} />;
}
