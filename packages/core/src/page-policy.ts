/**
 * The Content-Security-Policy of every page, but for where it may connect. The texture and mesh decoders run as workers
 * made from blobs, and generate code.
 */
export const PAGE_POLICY =
  "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'";
