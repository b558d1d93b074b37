export {
  type BatchKind,
  batchRecords,
  isCatchUp,
  isKeyRecord,
  readKeyHeader,
  recordSlot,
  STREAM_SLOTS,
  splitRecords,
} from "./binary-messages.ts";
export * from "./codec.ts";
export * from "./frame-json.ts";
export * from "./frame-pack.ts";
export * from "./text-messages.ts";
export * from "./web-take.ts";
