import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { LIMITS } from '../model/limits';

export interface ByteFacts {
  /** The first bytes, enough to work out the layout. */
  head: Buffer;
  isWhole: boolean;
  /** The first stretch of lines that is not UTF-8, if there is one. */
  notUtf8?: Buffer;
  /** Whether the file has an empty line above its last one, or a line past the limit. */
  hasOddLines: boolean;
  /** Those of the sought texts that the file lacks. */
  absent: string[];
}

const CHUNK_BYTES = 1024 * 1024;
const BLANK_LINES = ['\n\n', '\n\r\n', '\r\r'];

const isLineEnd = (byte: number | undefined): boolean => byte === 0x0a || byte === 0x0d;

function beforeLineEnds(bytes: Buffer, end: number): number {
  let position = end;
  while (isLineEnd(bytes[position - 1])) position -= 1;
  return position;
}

/** One pass over a whole file, for what its first lines cannot tell. */
export async function scanBytes(path: string, sought: string[]): Promise<ByteFacts> {
  const facts: ByteFacts = { head: Buffer.alloc(0), isWhole: true, hasOddLines: false, absent: sought };
  const look = (lines: Buffer): void => {
    if (!isUtf8(lines)) facts.notUtf8 ??= lines;
    facts.hasOddLines ||= BLANK_LINES.some((blank) => lines.includes(blank));
  };
  let carried = Buffer.alloc(0);
  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    if (facts.head.length === 0) facts.head = chunk;
    else facts.isWhole = false;
    // The last line waits for the next chunk, so that no character or run of line ends is cut in two.
    const bytes = Buffer.concat([carried, chunk]);
    facts.absent = facts.absent.filter((text) => !bytes.includes(text));
    const cut = beforeLineEnds(bytes, bytes.findLastIndex(isLineEnd) + 1);
    look(bytes.subarray(0, cut));
    carried = bytes.subarray(cut);
    if (carried.length > LIMITS.rowBytes) return { ...facts, hasOddLines: true };
  }
  look(carried.subarray(0, beforeLineEnds(carried, carried.length)));
  return facts;
}
