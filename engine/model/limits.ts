import { Refusal } from './refusal';
import { formatCount } from './wording';

/** Every limit that a person can meet. docs/running.md states them. */
export const LIMITS = {
  fileBytes: 2 * 1024 ** 3,
  unpackedBytes: 8 * 1024 ** 3,
  /** How many times its packed size, once past the first 100 MB. */
  unpackedRatio: 250,
  /** A workbook's distinct texts, which are held in memory. */
  workbookTextBytes: 300_000_000,
  /** JSON whose records are in an object, which is parsed whole: a file, or one page of an API. */
  wrappedJsonBytes: 32_000_000,
  nesting: 100,
  pagesPerPull: 100_000,
  /** The longest that a pull waits when an API says Retry-After. */
  retryAfterSeconds: 300,
  rowBytes: 2_000_000,
  columns: 2_000,
  nameLength: 500,
  documentBytes: 5_000_000,
  nodesPerMapping: 100,
  formulaLength: 10_000,
  formulaDepth: 100,
  rules: 200,
  scriptLength: 200_000,
  lockedRows: 10_000,
  /** For each chunk of records that a transformer is handed. */
  transformerSeconds: 5,
  transformerMegabytes: 128,
  editsPerCard: 200,
  columnsPerCard: 100,
  samples: 3,
  sampleLength: 80,
  messageLength: 8_000,
} as const;

export const PASSWORD_LENGTH = { min: 10, max: 128 } as const;

export function tooLarge(fileName: string): Refusal {
  const limit = `${LIMITS.fileBytes / 1024 ** 3} GB`;
  return new Refusal(
    `${fileName} is larger than the limit of ${limit}. Split it, and add the parts with one date.`,
    'too_large',
  );
}

export function refuseUnpacked(bytes: number, packedBytes = bytes): void {
  if (bytes > Math.min(LIMITS.unpackedBytes, Math.max(packedBytes * LIMITS.unpackedRatio, 1e8)))
    throw new Refusal(
      `It unpacks to more than the limit of ${LIMITS.unpackedBytes / 1024 ** 3} GB, or of ${LIMITS.unpackedRatio} times its size.`,
      'too_large',
    );
}

export function refuseColumns(count: number): void {
  if (count > LIMITS.columns)
    throw new Refusal(
      `It has ${formatCount(count)} columns; the limit is ${formatCount(LIMITS.columns)}.`,
      'too_large',
    );
}
