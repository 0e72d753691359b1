import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Layout } from '../model/layout';
import { Refusal } from '../model/refusal';
import type { SourceSettings } from '../model/source';

export interface FileToStage {
  path: string;
  name: string;
  /** Equal for equal bytes: their hash or, in a store that lasts for one command, the path. */
  identity: string;
  settings: SourceSettings;
  /** What the source's earlier files shortened their headers to. */
  earlierHeaders?: [full: string, short: string][];
}

export const ADVICE = 'Export the table as CSV or as an Excel workbook (.xlsx), and use that file.';

type Kind = Layout['format'] | 'gzip';

const BY_START: [RegExp, Kind | { refused: string }][] = [
  // biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are the formats' signatures
  [/^PK\x03\x04/, 'workbook'],
  [/^\x1f\x8b/, 'gzip'],
  [/^PAR1[\x00-\x1f]/, 'parquet'],
  // biome-ignore-end lint/suspicious/noControlCharactersInRegex: as above
  [/^%PDF-/, { refused: 'a PDF' }],
  [/^\xd0\xcf.\xe0/, { refused: 'an old Office file (.xls), or a workbook with a password' }],
  [/^(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)/i, { refused: 'XML or HTML' }],
  [/^(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"(?:[^"\\]|\\.)*"\s*:/, 'json'],
];

/** By its first bytes, since exports are often named wrongly. */
export async function kindOf({ path, name }: FileToStage): Promise<Kind> {
  const start = (await buffer(createReadStream(path, { end: 1_023 }))).toString('latin1');
  const [, kind = /\.(?:json|jsonl|ndjson)$/i.test(name) ? 'json' : 'text'] =
    BY_START.find(([sign]) => sign.test(start)) ?? [];
  if (typeof kind === 'object') throw new Refusal(`It is ${kind.refused}, which Mapwright cannot read. ${ADVICE}`);
  return kind;
}

export function refuseBinary(text: string): void {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what tells binary from text
  const controls = text.slice(0, 4096).match(/[\0-\x08\x0e-\x19]/g) ?? [];
  if (controls.length > Math.min(text.length, 4096) / 50)
    throw new Refusal(`It is a binary file, not a table of text. ${ADVICE}`);
}
