/** Every limit that a person can meet. docs/limits.md states them. */
export const LIMITS = {
  fileBytes: 2 * 1024 ** 3,
  rowBytes: 2_000_000,
  columns: 2_000,
  nameLength: 500,
  documentBytes: 5_000_000,
  nodesPerMapping: 100,
  editsPerCard: 200,
  columnsPerCard: 100,
  samples: 3,
  sampleLength: 80,
  messageLength: 8_000,
} as const;
