// The sample company's files, saved again as other programs and people save them, must give the same graph.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { workbook } from '~/bench/workbook';
import { testFolders } from '../support/engine';

const folder = testFolders();
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const FRACTION = /^\d+\.\d+$/;

function graphAfter(save) {
  const [project, out] = [folder(), folder()];
  cpSync('examples/larkspur-bikes', project, { recursive: true });
  for (const name of readdirSync(project, { recursive: true }).filter((path) => path.endsWith('.csv'))) {
    const path = join(project, name);
    if (save) writeFileSync(path, save(Papa.parse(readFileSync(path, 'utf8').trim()).data));
  }
  execFileSync(process.execPath, ['bin/mapwright.js', 'build', project, '--out', out, '--format', 'jsonl'], {
    stdio: 'pipe',
  });
  return ['nodes', 'edges'].map((kind) =>
    readFileSync(join(out, `${kind}.jsonl`), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.stringify({ ...JSON.parse(line), source: undefined }))
      .sort(),
  );
}

const respelled = ([headers, ...rows], header, cell) => [headers.map(header), ...rows.map((cells) => cells.map(cell))];
const inWords = (date) => new Date(date).toLocaleDateString('en-US', { dateStyle: 'long', timeZone: 'UTC' });
const asSerial = (date) => [Date.parse(date) / 86_400_000 + 25_569, 14];
const original = graphAfter();

test.each([
  [
    'semicolons, Windows-1252, capitals, decimal commas and dotted dates',
    (rows) => {
      const cell = (text) => (FRACTION.test(text) ? text.replace('.', ',') : text.replace(DATE, '$3.$2.$1'));
      return iconv.encode(
        Papa.unparse(
          respelled(rows, (text) => text.toUpperCase(), cell),
          { delimiter: ';' },
        ),
        'windows-1252',
      );
    },
  ],
  [
    'tabs, UTF-16, a title, padding and dates in words',
    (rows) => {
      const cell = (text) =>
        ` ${DATE.test(text) ? inWords(text) : text.replace(/^(?:yes|no)$/, (word) => word.toUpperCase())} `;
      const table = Papa.unparse(
        respelled(rows, (text) => text.toLowerCase(), cell),
        { delimiter: '\t' },
      );
      return iconv.encode(`Monthly export\r\n\r\n${table}\r\n\r\n`, 'utf-16le', { addBOM: true });
    },
  ],
  [
    'bars, gzip and dates with the month first',
    (rows) =>
      gzipSync(
        Papa.unparse(
          respelled(rows, String, (text) => text.replace(DATE, '$2/$3/$1')),
          { delimiter: '|', newline: '\r' },
        ),
      ),
  ],
  [
    'a workbook with date and number cells',
    (rows) =>
      workbook({
        Data: respelled(rows, String, (text) =>
          DATE.test(text) ? asSerial(text) : /^[\d.]+$/.test(text) ? Number(text) : text || null,
        ),
      }),
  ],
  [
    'JSON Lines',
    ([headers, ...rows]) =>
      rows
        .map((cells) => JSON.stringify(Object.fromEntries(headers.map((key, at) => [key, cells[at] || null]))))
        .join('\n'),
  ],
])('%s', (_, save) => {
  expect(original[0].length).toBeGreaterThan(50);
  expect(graphAfter(save)).toEqual(original);
});
