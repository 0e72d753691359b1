import { isUtf8 } from 'node:buffer';
import { open } from 'node:fs/promises';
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

/** A search for one byte is many times as quick, and most often settles it. */
const holds = (bytes: Buffer, text: string): boolean =>
  Buffer.from(text).every((byte) => bytes.includes(byte)) && bytes.includes(text);

/** One pass over a whole file, for what its first lines cannot tell. */
export async function scanBytes(path: string, sought: string[]): Promise<ByteFacts> {
  const facts: ByteFacts = { head: Buffer.alloc(0), isWhole: true, hasOddLines: false, absent: sought };
  const look = (lines: Buffer): void => {
    if (!isUtf8(lines)) facts.notUtf8 ??= Buffer.from(lines);
    facts.hasOddLines ||= BLANK_LINES.some((blank) => holds(lines, blank));
  };
  await using file = await open(path);
  const buffer = Buffer.allocUnsafe(LIMITS.rowBytes + CHUNK_BYTES);
  let carried = 0;
  for (;;) {
    const { bytesRead } = await file.read(buffer, carried, CHUNK_BYTES);
    if (bytesRead === 0) break;
    const bytes = buffer.subarray(0, carried + bytesRead);
    if (facts.head.length === 0) facts.head = Buffer.from(bytes);
    else facts.isWhole = false;
    facts.absent = facts.absent.filter((text) => !holds(bytes, text));
    // The last line waits for the next chunk, so that no character or run of line ends is cut in two.
    const cut = beforeLineEnds(bytes, bytes.findLastIndex(isLineEnd) + 1);
    look(bytes.subarray(0, cut));
    carried = bytes.copy(buffer, 0, cut);
    if (carried > LIMITS.rowBytes) return { ...facts, hasOddLines: true };
  }
  look(buffer.subarray(0, beforeLineEnds(buffer, carried)));
  return facts;
}
