/** What one request may hold. Each is well above what real solutions need. */
export const limits = {
  bodyBytes: 16 * 1024 * 1024,
  /** Of a problem, a solution, or all of a solution's steps together. */
  textLength: 400_000,
  referenceLength: 2_000,
  steps: 1_024,
  batchItems: 1_024,
  k: 256,
  sampleTokens: 131_072,
} as const;
