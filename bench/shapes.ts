// Files of other shapes than the employees', each from the file to a graph by the command and through the console.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PropertyType } from '../engine/model/ontology';
import { formatCount } from '../engine/model/wording';
import { byCommand, byConsole, type Counts } from './contestants';
import { WORK_FOLDER } from './measure';
import { workbook } from './workbook';

type Row = (string | number)[];

interface Shape {
  /** Of the columns after the key. */
  types: PropertyType[];
  rows: number;
  rowAt(index: number): Row;
  files?: number;
  format?: 'xlsx' | 'jsonl';
  expected?: Partial<Counts>;
}

const USUAL: PropertyType[] = ['text', 'text', 'number', 'date', 'number', 'text', 'boolean'];
const WORDS = 'rain delayed the "north" route, so two crates of seed went by boat and arrived damp'.split(' ');

const scatter = (index: number, salt: number): number => Math.imul(index + salt * 7_919, 2_654_435_761) >>> 8;

function cellOf(type: PropertyType, seed: number): string | number {
  if (type === 'number') return (seed % 1_000_000) / 100;
  if (type === 'date') return new Date(Date.UTC(2000, 0, seed % 9_000)).toISOString().slice(0, 10);
  return type === 'boolean' ? (['yes', 'no'][seed % 2] ?? '') : `item ${seed % 50_000}`;
}

const rowOf = (types: readonly PropertyType[], index: number, key = index): Row => [
  `K${key}`,
  ...types.map((type, column) => cellOf(type, scatter(index, column))),
];

function shapesOf(rows: number): Record<string, Shape> {
  const usual: Shape = { types: USUAL, rows, rowAt: (index) => rowOf(USUAL, index) };
  const wide = Array.from({ length: 499 }, (_, column) => USUAL[column % USUAL.length] as PropertyType);
  const prose = (index: number): string =>
    Array.from({ length: 800 }, (_, at) => WORDS[scatter(index, at) % WORDS.length]).join(' ');
  const keys = Math.ceil(rows / 100);
  return {
    'A small file': { ...usual, rows: 100 },
    '8 columns': usual,
    '500 columns': { types: wide, rows: Math.ceil(rows / 60), rowAt: (index) => rowOf(wide, index) },
    'Texts of 4 kB': { types: ['text'], rows: Math.ceil(rows / 60), rowAt: (index) => [`K${index}`, prose(index)] },
    '100 files': { ...usual, files: 100 },
    'Each key 100 times': { ...usual, rowAt: (index) => rowOf(USUAL, index, index % keys), expected: { nodes: keys } },
    'A reject in each row': {
      ...usual,
      rowAt: (index) => rowOf(USUAL, index).with(3, `about ${index}`),
      expected: { rejects: rows },
    },
    'JSON Lines': { ...usual, format: 'jsonl' },
    Excel: { ...usual, format: 'xlsx' },
  };
}

function contentOf(header: readonly string[], rows: readonly Row[], format: Shape['format']): string | Buffer {
  if (format === 'xlsx') return workbook({ Items: [[...header], ...rows] });
  const asCsv = (cell: string | number): string =>
    /[",]/.test(`${cell}`) ? `"${`${cell}`.replaceAll('"', '""')}"` : `${cell}`;
  const lines = format
    ? rows.map((row) => JSON.stringify(Object.fromEntries(header.map((name, column) => [name, row[column]]))))
    : [header, ...rows].map((row) => row.map(asCsv).join());
  return `${lines.join('\n')}\n`;
}

function writeProject(folder: string, { types, rows, rowAt, files = 1, format }: Shape): void {
  const properties = ['text', ...types].map((type, column) => ({ name: `field_${column}`, type }));
  const header = properties.map(({ name }) => name);
  rmSync(folder, { recursive: true, force: true });
  for (const part of ['mappings', 'sources/items']) mkdirSync(join(folder, part), { recursive: true });
  const node = {
    id: 'item',
    entity: 'Item',
    properties: Object.fromEntries(header.map((column) => [column, { column }])),
  };
  const documents = {
    'ontology.json': { entities: [{ name: 'Item', key: header.slice(0, 1), properties }] },
    'mappings/items.json': { name: 'Items', source: 'items', columns: header.map((name) => ({ name })), nodes: [node] },
  };
  for (const [path, document] of Object.entries(documents)) writeFileSync(join(folder, path), JSON.stringify(document));
  const parts = Map.groupBy(Array(rows).keys(), (index) => index % files);
  for (const [part, indices] of parts)
    writeFileSync(
      join(folder, 'sources', 'items', `2024-01-31-part${part}.${format ?? 'csv'}`),
      contentOf(header, indices.map(rowAt), format),
    );
}

export async function timeShapes(rows: number): Promise<void> {
  const table: Record<string, object> = {};
  for (const [name, shape] of Object.entries(shapesOf(rows))) {
    const project = join(WORK_FOLDER, 'shapes', name);
    writeProject(project, shape);
    const expected = { nodes: shape.rows, edges: 0, rejects: 0, ...shape.expected };
    const [command, { seconds = 0 }] = [await byCommand(project, expected), await byConsole(project, expected)];
    table[name] = {
      rows: formatCount(shape.rows),
      'build, seconds': Number(command.seconds.toFixed(2)),
      'peak MB': Math.round(command.megabytes),
      'console, seconds': Number(seconds.toFixed(2)),
    };
  }
  console.log('\nFiles of other shapes, to a stored graph (one run each)');
  console.table(table);
}
