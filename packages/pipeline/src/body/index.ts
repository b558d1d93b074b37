export { BodyMerge, bodyUnderPoses } from "./body-merge.ts";
export { measureStanding } from "./standing.ts";
export { trackBody } from "./track-body.ts";
