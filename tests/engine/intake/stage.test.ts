import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { stageLocalFile } from '~/cli/scratch-engine';
import { readRows } from '~/engine/intake/preview';
import { profileTable } from '~/engine/intake/profile';
import { LIMITS } from '~/engine/model/limits';
import { sql } from '~/engine/sql/sql';
import { stagedRows } from '~/engine/sql/staged';
import { csv } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, stage, folder } = await testEngine();

async function read(...file) {
  const table = await stage(...file);
  const rows = await engine.read((session) => readRows(session, table));
  return {
    ...table,
    names: table.columns.map(({ name }) => name),
    cells: rows.map(({ cells }) => cells),
    numbers: rows.map(({ row }) => row),
  };
}

describe('a file as people save it gives the same table', () => {
  const lines = ['id,name,pay', 'A,Hélène préfère le café,10', 'B,Zoë à Besançon,20'];
  const plain = csv(...lines);
  test.each(
    Object.entries({
      plain,
      semicolons: plain.replaceAll(',', ';'),
      tabs: plain.replaceAll(',', '\t'),
      'a sep= line': `sep=|\n${plain.replaceAll(',', '|')}`,
      CRLF: plain.replaceAll('\n', '\r\n'),
      CR: plain.replaceAll('\n', '\r'),
      'mixed line ends': plain.replace('\n', '\r\n'),
      'no last line end': plain.trimEnd(),
      'a byte-order mark': `\uFEFF${plain}`,
      'UTF-16': iconv.encode(plain, 'utf-16le', { addBOM: true }),
      'Windows-1252': iconv.encode(plain, 'windows-1252'),
      'a title': csv('Staff list', '', ...lines),
      'a padded title': csv('Staff list,,', ',,', ...lines),
      'empty rows': csv(lines[0], '', lines[1], ',,', ' , ,', lines[2], '', ''),
      'trailing separators': csv(...lines.map((line) => `${line},,`)),
      'the header again': csv(lines[0], lines[1], lines[0], lines[2]),
      'a note': csv(...lines, '', 'Figures are before tax and may change'),
      'a total': csv(...lines, 'Total,,30'),
    }),
  )('%s', async (_, content) => {
    expect(await read(content)).toMatchObject({
      names: ['id', 'name', 'pay'],
      cells: lines.slice(1).map((line) => line.split(',')),
      rowCount: 2,
      rejectedRows: 0,
    });
  });
});

test('any table survives being written and staged, with a spreadsheet’s row numbers', async () => {
  const cell = fc.string({
    unit: fc.constantFrom('a', 'é', '7', ',', ';', '\t', '"', ' ', '\n', '\\', "'", '漢'),
    maxLength: 5,
  });
  const rows = fc.array(fc.option(fc.tuple(cell, cell)), { maxLength: 8 });
  await fc.assert(
    fc.property(
      rows,
      fc.constantFrom(',', ';', '\t'),
      fc.constantFrom('\n', '\r\n'),
      async (table, delimiter, newline) => {
        const records = table.map((cells, index) => cells && [`k${index}`, ...cells]);
        const text =
          [['key', 'one', 'two'], ...records]
            .map((row) => (row ? Papa.unparse([row], { delimiter }) : ''))
            .join(newline) + newline;
        expect(await read(text, 'a.csv', { delimiter, headerRow: 1 })).toMatchObject({
          cells: records.filter(Boolean),
          numbers: records.flatMap((row, index) => (row ? [index + 2] : [])),
        });
      },
    ),
  );
});

test('any bytes are staged or refused, never a fault', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '1', ',', ';', '"', '\n', '\r', ' ', '\t', 'é', '\0'),
    maxLength: 30,
  });
  await fc.assert(
    fc.property(
      fc.oneof(
        text,
        fc.uint8Array().map((bytes) => Buffer.from(bytes)),
      ),
      async (content) => {
        const outcome = await read(content).then(
          ({ cells, rowCount }) => cells.length === rowCount,
          (error) => error.name === 'Refusal' || error,
        );
        expect(outcome).toBe(true);
      },
    ),
    { numRuns: Number(process.env.RUNS ?? 150) },
  );
});

test('a long row is rejected and a short one padded', async () => {
  expect(await read(csv('a,b,c', 'x,1,2', 'y,1,2,,3', 'z', 'w,1,2,,'))).toMatchObject({
    numbers: [2, 4, 5],
    rejectedRows: 1,
    warnings: ['Padded 1 row with too few cells.'],
  });
});

test('a row that could be a record is never a note', async () => {
  expect((await read(csv('id,name', 'A,Al', '', 'B,'))).rowCount).toBe(2);
  expect((await read(csv('firm,town,staff', 'Acme,Leeds,3', 'Total,Paris,9'))).rowCount).toBe(2);
});

test('a table without a header loses no record, and years may be headers', async () => {
  expect(await read(csv('E1,2024-01-05,10', 'E2,2024-01-06,11'))).toMatchObject({
    names: ['column_1', 'column_2', 'column_3'],
    rowCount: 2,
  });
  expect(await read(csv('town,2023,2024', 'Leeds,10,11'))).toMatchObject({
    names: ['town', '2023', '2024'],
    rowCount: 1,
  });
});

test('rows keep their numbers where long text cuts row groups short', async () => {
  const lines = Array.from(
    { length: 50_000 },
    (_, index) => `${index + 2},${'x'.repeat(index % 20_000 < 9_000 ? 4_000 : 5)}`,
  );
  const rows = stagedRows(await stage(`line,text\n${lines.join('\n')}`));
  const counts = sql`SELECT count(*) AS total, count(*) FILTER (CAST(c0 AS INTEGER) <> "row") AS moved FROM ${rows}`;
  expect(await engine.read((session) => session.row(counts))).toEqual({ total: 50_000, moved: 0 });
});

test('an accent or an empty line far down a file is noticed', async () => {
  const filler = Array.from({ length: 120_000 }, (_, index) => `r${index},plain`).join('\n');
  const table = await stage(
    iconv.encode(`id,v\n${filler}\n\nlast,Hélène préfère le café à Besançon\n`, 'windows-1252'),
  );
  expect(await engine.read((session) => readRows(session, table, { offset: 120_000, limit: 5 }))).toEqual([
    { row: 120_003, cells: ['last', 'Hélène préfère le café à Besançon'] },
  ]);
});

test('a name with pattern characters reads that file alone', async () => {
  const root = folder({ 'a[1]*.csv': csv('id', 'right'), 'a1x.csv': csv('id', 'wrong', 'wrong') });
  expect((await stageLocalFile(engine, join(root, 'a[1]*.csv'))).rowCount).toBe(1);
});

test.each([
  ['an empty file', '', /is empty/],
  ['only blank lines', '\n \n,,\n', /is empty/],
  ['a binary file', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 1, 2, 3, 0, 0]), /binary/],
  ['a PDF', '%PDF-1.7\n1 0 obj', /PDF.*CSV/],
  ['a quote that never closes', csv('id,v', '1,fine', '2,"open', '3,lost'), /quote opens in row 3/],
  ['a quote that another row closes', csv('id,v', '1,"open', '2,"next"', '3,x'), /quote opens in row 2/],
  ['a row past the limit', csv('id,v', `1,${'x'.repeat(LIMITS.rowBytes)}`), /Row 2 is longer/],
  [
    'too many columns',
    csv(Array.from({ length: LIMITS.columns + 1 }, (_, index) => `c${index}`).join()),
    /2,001 columns/,
  ],
])('%s is refused by its cause', async (_, content, message) => {
  await expect(stage(content)).rejects.toThrow(message);
});

test('a file past the size limit is refused unread', async () => {
  const path = join(folder({ 'big.csv': 'id\n' }), 'big.csv');
  truncateSync(path, LIMITS.fileBytes + 1);
  await expect(stageLocalFile(engine, path)).rejects.toThrow('big.csv is larger than the limit of 2 GB');
});

test('a profile guesses types that the cells can be read as', async () => {
  const table = await stage(
    csv(
      'n,zip,day,at,ok,mail,site,none',
      '"1,200.50",007,1 Mar 2024,2024-03-01 09:30,Yes,a@b.org,https://b.org,',
      'N/A,12,2024-03-02,2024-03-01,no,c@d.org,http://d.org,NULL',
    ),
  );
  const { columns } = await engine.read((session) => profileTable(session, table, {}));
  expect(columns.map(({ type, valueType }) => `${type}/${valueType}`)).toEqual([
    'number/number',
    'text/text',
    'date/date',
    'date/datetime',
    'boolean/boolean',
    'email/text',
    'url/text',
    'text/text',
  ]);
  expect(columns.at(-1).samples).toEqual([]);
});

test('a cell that starts or ends with a line break is padded, and one that only holds one is not', async () => {
  const { columns } = await stage(csv('a,b,c', '"\nx","x\n",1', 'y,y,"1\n2"'));
  expect(columns.map(({ padded }) => padded)).toEqual([true, true, false]);
});
