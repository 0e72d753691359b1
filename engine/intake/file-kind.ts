import { extname } from 'node:path';
import { Refusal } from '../model/refusal';

const ADVICE = 'Export the table as CSV or TSV, and use that file.';

const BY_SIGNATURE: [start: string, kind: string][] = [
  ['%PDF-', 'a PDF'],
  ['PK\x03\x04', 'a workbook or a zip archive'],
  ['\x1f\x8b', 'a gzip archive'],
];
const STRUCTURED_TEXT = new Set(['.json', '.jsonl', '.ndjson', '.xml', '.html', '.htm']);

/** Refuses what is plainly no delimited text, saying what it is. */
export function refuseOtherKinds(fileName: string, head: Buffer): void {
  const start = head.toString('latin1', 0, 8);
  const extension = extname(fileName).toLowerCase();
  const kind =
    BY_SIGNATURE.find(([signature]) => start.startsWith(signature))?.[1] ??
    (STRUCTURED_TEXT.has(extension) ? extension.slice(1).toUpperCase() : undefined);
  if (kind) throw new Refusal(`It is ${kind}, which Mapwright cannot read. ${ADVICE}`);
}

export function refuseBinary(text: string): void {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary from text
  const controls = text.slice(0, 4096).match(/[\0-\x08\x0e-\x19]/g) ?? [];
  if (controls.length > Math.min(text.length, 4096) / 50)
    throw new Refusal(`It is a binary file, not a table of text. ${ADVICE}`);
}
