/** How a source's lids move. */
export interface LidsMemory {
  /** Where they are between blinks. */
  level: number;
  /** The closing that is under way: its greatest height, and the seconds that it has lasted. */
  height: number;
  seconds: number;
  /** The last few, oldest first. */
  blinks: { open: number; shut: number }[];
}

/** Where a source's world lies on the stage. */
export interface BodyMemory {
  /** When the body was last seen. In an event it counts from that event's time. */
  t: number;
  origin: number[];
  heading: number;
  /** The pelvis in the source's world, when last seen. */
  position: number[];
  /** The heading that the performer had when calibrating. */
  front: number | null;
  /** How far planted feet hold the pelvis from where the source has it. */
  drift: number[];
  ankleTrust: number;
}

/** What the pipeline has learnt of a source over more time than a take keeps of its past. */
export interface SourceMemory {
  lids?: LidsMemory;
  /** Where an uncalibrated head rests. */
  headCentre?: number[];
  body?: BodyMemory;
}
