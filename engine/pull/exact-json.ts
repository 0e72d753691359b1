// JSON whose numbers keep their digits. Parsers that do this themselves take five times as long as Node's own.
import { randomUUID } from 'node:crypto';

/** A number that Node would write another way is held as text that starts with this. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}([^"]*)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/gs;

export const parseExactly = (json: string): unknown =>
  JSON.parse(
    json.replace(STRING_OR_NUMBER, (token) =>
      token[0] === '"' || `${Number(token)}` === token ? token : `"${MARK}${token}"`,
    ),
  );

export const writeExactly = (value: unknown): string => JSON.stringify(value).replace(MARKED, '$1');

/** A text or a number, as it was sent. Undefined for a blank, and for anything else. */
export const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? `${value}`.replace(MARK, '') || undefined : undefined;
