import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readRows } from '~/engine/intake/preview';
import { literal, sql } from '~/engine/sql/sql';
import { workbook } from '../../../bench/workbook';
import { computing, csv, person } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, folder, stage, load } = await testEngine();

async function read(content, name, settings?) {
  const table = await stage(content, name, settings);
  const rows = await engine.read((session) => readRows(session, table));
  return {
    ...table,
    names: table.columns.map((column) => column.name),
    numbers: rows.map(({ row }) => row),
    cells: rows.map(({ cells }) => cells),
  };
}

async function parquet(query, options = sql``) {
  const path = join(folder(), 'a.parquet');
  await engine.read((session) => session.run(sql`COPY (${query}) TO ${literal(path)} (FORMAT parquet${options})`));
  return readFileSync(path);
}

const text = fc.string({
  unit: fc.constantFrom('a', 'é', '😀', ',', '"', '\n', '\r', '<', '&', '_x0041_', '\\', '1.10', '{', ' '),
});

describe('workbooks', () => {
  test.each([
    [[45_352, 14], '2024-03-01'],
    [[45_352.5208333333, 'dd/mm/yyyy'], '2024-03-01 12:30:00'],
    [[0.5208333333, 20], '12:30:00'],
    [[1.5, '[h]:mm'], '36:00:00'],
    [[123, '00000'], '00123'],
    [[1_234_567, String.raw`000\-00\-0000`], '001-23-4567'],
    [[0.15, '0%'], '0.15'],
    [[1234.5, '#,##0.00 "days"'], '1234.5'],
    [[5, 'not [ a format'], '5'],
    [0.1 + 0.2, '0.3'],
    [{ xml: '><v>8270.3600000000006</v>' }, '8270.36'],
    [{ xml: '><v>1234567.890123456</v>' }, '1234567.89012346'],
    [{ xml: '><v>1.50E2</v>' }, '150'],
    [{ xml: 't="inlineStr"><is><t>&#x1F600;_x000D_<![CDATA[<b>]]></t></is>' }, '😀\r<b>'],
    ['007', '007'],
    [true, 'TRUE'],
    [{ xml: '><f>1+1</f><v>2</v>' }, '2'],
    [{ xml: 't="str"><f>A1</f><v>x &amp; y</v>' }, 'x & y'],
    [{ xml: 't="e"><f>1/0</f><v>#DIV/0!</v>' }, '#DIV/0!'],
    [{ xml: 't="inlineStr"><is><r><t>a </t></r><r><t>b</t></r></is>' }, 'a b'],
  ])('the cell %j reads %s', async (cell, written) => {
    expect(
      (
        await read(
          workbook({
            S: [
              ['id', 'v'],
              ['A', cell],
            ],
          }),
          'a.xlsx',
        )
      ).cells,
    ).toEqual([['A', written]]);
  });

  test('dates can count from 1904', async () => {
    expect(
      (
        await read(
          workbook(
            {
              S: [
                ['id', 'v'],
                ['A', [43_890, 14]],
              ],
            },
            { startsIn1904: true },
          ),
          'a.xlsx',
        )
      ).cells[0][1],
    ).toBe('2024-03-01');
  });

  test('titles and gaps keep the spreadsheet’s row numbers, and the first visible sheet with content is read', async () => {
    const book = workbook(
      {
        Lists: [['x']],
        Blank: [],
        Staff: [['Staff list'], [], ['ID', 'Job', 'Pay'], ['A', null, 1], [], ['B', 'Cook']],
      },
      { hidden: ['Lists'] },
    );
    expect(await read(book, 'wrongly-named.csv')).toMatchObject({
      names: ['id', 'job', 'pay'],
      numbers: [4, 6],
      layout: { sheet: 'Staff', sheets: ['Blank', 'Staff', 'Lists'] },
    });
    expect((await read(book, 'a.xlsx', { sheet: 'lists' })).names).toEqual(['x']);
    await expect(read(book, 'a.xlsx', { sheet: 'Other' })).rejects.toThrow('no sheet “Other”, only “Blank”');
  });

  test('any text comes back, across chunks too', async () => {
    const rows = (await fc.sample(fc.tuple(text, text), { numRuns: 6_000 })).map((cells, index) => [
      ...cells,
      `R${index}`,
    ]);
    expect((await read(workbook({ S: [['a', 'b', 'id'], ...rows] }), 'a.xlsx')).cells).toEqual(rows);
  });

  describe('a sheet that is large enough for a thread of its own', () => {
    const rows = Array.from({ length: 20_000 }, (_, index) => [`R${index}`, `é,😀\n${index}`, index / 4, [45_352, 14]]);
    // Spaces make it more batches than may wait.
    const padded = rows.map((cells) => [...cells, { xml: `${' '.repeat(3_600)}t="b"><v>1</v>` }]);
    const header = ['id', 'note', 'size', 'day', 'flag'];

    test('reads as a small one does', async () => {
      const book = workbook({ S: [header, ...padded, ['last']] }, { merged: ['B20001:B20002'] });
      expect((await read(book, 'a.xlsx')).cells).toEqual([
        ...rows.map(([id, note, size]) => [id, note, `${size}`, '2024-03-01', 'TRUE']),
        ['last', rows.at(-1)[1], '', '', ''],
      ]);
    });

    test('is refused if its XML breaks off', async () => {
      await expect(
        stage(workbook({ S: [header, ...padded.slice(0, 2_000), [{ xml: '><v>1' }]] }), 'a.xlsx'),
      ).rejects.toMatchObject({
        name: 'Refusal',
        message: expect.stringContaining('damaged or cut short'),
      });
    });
  });

  test('a part that outgrows the size that the archive states is refused', async () => {
    const book = workbook({ S: [['id'], ['A']] });
    // In the archive's list, a part's size stands 22 bytes before its name.
    book.writeUInt32LE(20, book.lastIndexOf('xl/sheets/0.xml') - 22);
    await expect(stage(book, 'a.xlsx')).rejects.toThrow('damaged or cut short');
  });
});

describe('JSON', () => {
  test('any records come back, as an array or as lines', async () => {
    const records = (
      await fc.sample(fc.dictionary(fc.constantFrom('a', 'b/c', '~', '*', '0', 'x"y'), text), { numRuns: 300 })
    ).map((record, index) => ({ id: `R${index}`, n: 1e21, ...record }));
    for (const content of [
      JSON.stringify(records, null, 1),
      records.map((record) => JSON.stringify(record)).join('\r\n'),
    ]) {
      const { columns, cells } = await read(content, 'a.json');
      expect(cells).toEqual(records.map((record) => columns.map(({ header }) => `${record[header] ?? ''}`)));
    }
  });

  test('numbers keep their digits, and columns are the union of the keys', async () => {
    const content =
      '{"count": 2, "results": [{"ID": 12345678901234567890123, "v": 1.10}, 7, {"v": 12e3, "More": {"a": [1, true]}, "ID": null}]}';
    expect(await read(content, 'a.txt')).toMatchObject({
      names: ['id', 'v', 'more'],
      cells: [
        ['12345678901234567890123', '1.10', ''],
        ['', '12e3', '{"a":[1,true]}'],
      ],
      rejectedRows: 1,
      warnings: ['The records are those under “results”.'],
    });
  });

  test('nested values are reached by formula', async () => {
    const { current } = await load({
      hr: [
        { nodes: [computing({ job: 'json(column("work"), "$.roles[0].title")' })] },
        { 'a.jsonl': '{"id": "A", "work": {"roles": [{"title": "Cook"}]}}' },
      ],
    });
    expect(current('Person').A.job).toBe('Cook');
  });
});

test('Parquet’s types become text that reads back', async () => {
  const content = await parquet(
    sql`SELECT 7.0::DOUBLE AS id, 'NaN'::DOUBLE AS gap, 1.50::DECIMAL(5, 2) AS pay, [1, 2] AS list, {'a': 1} AS nested, FALSE AS flag, TIMESTAMP '2024-03-01 12:30' AS "at"`,
  );
  expect((await read(content, 'a.parquet')).cells).toEqual([
    ['7', '', '1.50', '[1,2]', '{"a":1}', 'false', '2024-03-01 12:30:00'],
  ]);
});

test('an instant in Parquet keeps the day that it had in pandas', async () => {
  const notes = JSON.stringify({ columns: [{ field_name: 'at', metadata: { timezone: 'Europe/Berlin' } }] });
  const content = await parquet(
    sql`SELECT TIMESTAMPTZ '2024-03-01 23:00+00' AS "at"`,
    sql`, KV_METADATA {pandas: ${literal(notes)}}`,
  );
  expect((await read(content, 'a.parquet')).cells).toEqual([['2024-03-02 00:00:00+01:00']]);
});

describe('a sheet as people lay it out', () => {
  const TABLE = [
    ['ID', 'Dept', 'Pay'],
    ['A', 'Sales', 1],
    ['B', 'Sales', 2],
  ];
  const shifted = (rows) => rows.map((cells) => (cells.length ? [null, ...cells] : []));
  test.each([
    [
      'from column B, with a total and a note',
      shifted([['Staff'], [], ...TABLE, ['Total', null, 3], [], ['Source: the HR system']]),
    ],
    ['with a total and an average', [...TABLE, ['Total', null, 3], ['Average', null, 1.5]]],
    ['under a form', [['Report', 'Payroll'], ['Period', 'March'], [], ...TABLE]],
    ['with a cell merged downwards', [TABLE[0], TABLE[1], ['B', null, 2]], ['B2:B3']],
    ['with units under the header', [TABLE[0], [null, null, 'EUR'], TABLE[1], TABLE[2]]],
    ['with units beside a merged header', [TABLE[0], [null, null, '(€)'], TABLE[1], TABLE[2]], ['A1:A2', 'B1:B2']],
    ['with a header of two rows', [['ID', 'Job', null], [null, 'Dept', 'Pay'], TABLE[1], TABLE[2]], ['A1:A2', 'B1:C1']],
  ])('%s', async (_, rows, merged = []) => {
    const { names, cells } = await read(workbook({ S: rows }, { merged }), 'a.xlsx');
    expect([names, ...cells].map((row) => row.slice(-3).join())).toEqual(['id,dept,pay', 'A,Sales,1', 'B,Sales,2']);
  });

  test('codes keep their zeros in any spelling of the format, and a column with error cells is marked', async () => {
    const cells = [[7, '000_)'], [7, '[Blue]000;;'], { xml: 't="e"><v>#REF!</v>' }];
    expect(await read(workbook({ S: [['a', 'b', 'c'], cells] }), 'a.xlsx')).toMatchObject({
      cells: [['007', '007', '#REF!']],
      columns: [{ name: 'a' }, { name: 'b' }, { name: 'c', hasErrors: true }],
    });
  });
});

test.each([
  ['a.json', '{"status": "ok", "data": {"items": [{"id": 1}]}}', ['id']],
  ['a.json', '{"id": 1, "tags": [], "home": {"phones": [{"n": 1}]}}', ['id', 'tags', 'home']],
  ['a.jsonl', '{"order": 1, "items": [{"n": 1}]}', ['order', 'items']],
])('the records of %s %s', async (name, content, names) => expect((await read(content, name)).names).toEqual(names));

test('one table gives one graph in every format, whatever the source’s decimal mark', async () => {
  const json = '[{"ID": "A", "Name": "Zoë", "Pay": 1.125, "Born": "1990-03-01"}]';
  const files = {
    'a.csv.gz': gzipSync(csv('ID;Name;Pay;Born', 'A;Zoë;1,125;1.3.1990')),
    'a.json': Buffer.from(`\ufeff${json}`, 'utf16le'),
    'a.json.gz': gzipSync(`\ufeff${json}`),
    'a.xlsx': workbook({
      S: [
        ['ID', 'Name', 'Pay', 'Born'],
        ['A', 'Zoë', 1.125, [32_933, 14]],
      ],
    }),
    'a.parquet': await parquet(
      sql`SELECT 'A' AS "ID", 'Zoë' AS "Name", 1.125::DOUBLE AS "Pay", DATE '1990-03-01' AS "Born"`,
    ),
  };
  for (const [name, content] of Object.entries(files)) {
    const { current } = await load({
      hr: [{ nodes: [person('name', 'pay', 'born')] }, { [name]: content }, { decimal: ',' }],
    });
    expect(current('Person'), name).toEqual({ A: { id: 'A', name: 'Zoë', pay: 1.125, born: '1990-03-01' } });
  }
});

test('a prefix or a group path is dropped, unless two headers would then be one', async () => {
  const content = csv('HH_size,head/age,spouse/age,head/name', '1,2,3,Ana', 'HH_size,head/age,spouse/age,head/name');
  expect(await read(content, 'a.csv', { dropPrefix: 'hh_', dropPath: true })).toMatchObject({
    names: ['size', 'head_age', 'spouse_age', 'name'],
    rowCount: 1,
  });
});

const BOOK = workbook({ S: [['id'], ['A']] });

test.each(
  [
    ['a.gz', gzipSync('id\nA\n'.repeat(99)).subarray(0, 20), 'damaged or cut short'],
    ['a.gz', gzipSync(gzipSync('id')), 'packed twice'],
    ['a.gz', Buffer.concat(Array(200).fill(gzipSync(Buffer.alloc(1e7, 'a\n')))), '250 times its size'],
    ['a.xlsx', BOOK.subarray(0, BOOK.length - 30), 'damaged or cut short'],
    ['a.xlsx', workbook({ S: [['id'], [{ xml: '><f>1+1</f>' }]] }), '1 formula with no saved result'],
    ['a.zip', Buffer.from(zipSync({ 'a.csv': new Uint8Array(3) })), 'no Excel workbook'],
    ['a.xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'old Office file'],
    ['a.parquet', Buffer.from('PAR1\x15 and no more'), 'damaged or cut short'],
    ['a.json', '[{"a": 1}, {"a": ', 'not valid JSON, near record 2'],
    ['a.json', '{"count": 0, "results": []}', 'no records'],
    ['a.json', '[1, 2]', 'must hold objects'],
    ['a.json', '{"a": [{"x": 1}], "b": [{"x": 1}]}', 'several lists of records'],
    ['a.json', `[{"a": ${'['.repeat(100_000)}${']'.repeat(100_000)}}]`, 'nested more than 100'],
    ['a.json', JSON.stringify([{ a: 'x'.repeat(2_000_001) }]), 'longer than the limit'],
    ['a.json', JSON.stringify(Array.from({ length: 2_001 }, (_, index) => ({ [`k${index}`]: 1 }))), '2,001 columns'],
  ].map(([name, content, cause]) => [name, cause, content]),
)('%s is refused: %s', async (name, cause, content) => {
  await expect(stage(content, name)).rejects.toMatchObject({
    name: 'Refusal',
    message: expect.stringContaining(cause),
  });
});

test('a damaged file of any format is staged or refused, never a fault', async () => {
  const wholes = [
    BOOK,
    gzipSync('id\nA'),
    Buffer.from('[{"a": [1.50, {"b": "c"}]}]'),
    await parquet(sql`SELECT 'A' AS id, 1.5 AS n`),
  ];
  await fc.assert(
    fc.property(fc.constantFrom(...wholes), fc.nat(), fc.nat(255), async (whole, at, byte) => {
      const damaged = Buffer.from(whole).fill(byte, at % whole.length, (at % whole.length) + 1);
      expect(
        await stage(damaged, 'a').then(
          () => 'Refusal',
          (error) => (error.name === 'Refusal' ? error.name : error.message),
        ),
      ).toBe('Refusal');
    }),
    { numRuns: 150 },
  );
});

// pyarrow wrote these, since DuckDB cannot write a decimal of over 38 digits.
describe('Parquet decimals of over 38 digits', () => {
  const readEncoded = (encoded) => read(Buffer.from(encoded, 'base64'), 'a.parquet');

  test('are read exactly', async () => {
    const { cells, warnings } = await readEncoded(
      'UEFSMRUGFdABFdABXBUMFQAVDBUAFQQVABIcAAAADAEAAAAAAAAAAAAAAAAAAAAAlv////////////////////8fAAAAAAAAAABC7RI7C9ggOhIAAAAAAAAAAAAAAAAAAAAACgAAAAAAAAAAAAAAAAAAAAfPAAAAAAAAAAAAAAAAAAAAJxAVBBksNQAYBnNjaGVtYRUCABUOFSIVAhgBeCUKFQQVTixcFQQVTgAAABYMGRwZHCYAHBUOGSUGABkYAXgVABYMFoQCFoQCJghJHBUAFQAVAgA8KQYZJgAMAAAAFoQCFgwmCBaEAgAoIHBhcnF1ZXQtY3BwLWFycm93IHZlcnNpb24gMjcuMC4wGRwcAAAAjgAAAFBBUjE=',
    );
    expect([cells.flat(), warnings]).toEqual([['1.5', '-2.25', '12345678901234567890.1', '0.1', '19.99', '100'], []]);
    expect((await read(await parquet(sql`SELECT 1.5::DECIMAL(38, 2) AS x`), 'a.parquet')).cells).toEqual([['1.50']]);
  });

  test('stay in their rows, across packed row groups and blanks', async () => {
    expect(
      (
        await readEncoded(
          'UEFSMRUEFRQVJkwVBBUAEgAAKLUv/SAKUQAAAQAAAEEBAAAAQhUGFQoVClwVBBUAFQQVEBUEFQASHAAAAAQBAQMCFQQVQBVSTBUCFQASAAAotS/9ICABAQD9RUJj4pfNTvy+a8l2Js8D+YZaDDzJt9f7ZtB//////xUGFQoVClwVBBUCFQQVEBUEFQASHAAAAAMBAQIAFQQVChUcTBUCFQASAAAotS/9IAUpAAABAAAAQxUGFQoVClwVAhUAFQIVEBUEFQASHAAAAAIBAQIAFQQVQBVCTBUCFQASAAAotS/9ICDFAACQAAADwvcIau0jbIB6G1AAAAAAAQAywAIVBhUKFQpcFQIVABUCFRAVBBUAEhwAAAACAQECABUEGTw1ABgGc2NoZW1hFQQAFQwlAhgEanNvbiUATBwAAAAVDhVAFQIYAXglChVMFZgBLFwVTBWYAQAAABYGGSwZLCYAHBUMGTUABhAZGARqc29uFQwWBBZqFnwmSiYIKSwVBBUAFQIAFQAVEBUCADwWBBkGGSYABAAAACYAHBUOGTUABhAZGAF4FQwWBBaWARaoASbyASaEASksFQQVABUCABUAFRAVAgA8KQYZJgICAAAAFoACFgQmCBakAgAZLCYAHBUMGTUABhAZGARqc29uFQwWAhZgFnIm5AImrAIpLBUEFQAVAgAVABUQFQIAPBYCGQYZJgACAAAAJgAcFQ4ZNQAGEBkYAXgVDBYCFpYBFpgBJvwDJp4DKSwVBBUAFQIAFQAVEBUCADwpBhkmAAIAAAAW9gEWAiasAhaKAgAoIHBhcnF1ZXQtY3BwLWFycm93IHZlcnNpb24gMjcuMC4wGSwcAAAcAAAAagEAAFBBUjE=',
        )
      ).cells,
    ).toEqual([
      ['A', '-12345678901234567890123456789012345678.00000000000000000000000000000000000001'],
      ['B', ''],
      ['C', '0.05'],
    ]);
  });

  test('are refused by name inside a list', async () => {
    await expect(
      readEncoded(
        'UEFSMRUEFSIVEEwVAhUAEgAAEQAAOgEAAJYVBhUOFQ5cFQIVABUCFRAVBBUEEhwAAAACAAIDAQIAFQQZTDUAGAZzY2hlbWEVAgA1AhgBeBUCFQZMPAAAADUEGARsaXN0FQIAFQ4VIhUCGAdlbGVtZW50JQoVBBVQLFwVBBVQAAAAFgIZHBkcJgAcFQ4ZNQAGEBk4AXgEbGlzdAdlbGVtZW50FQIWAhZ8FmomNCYIKSwVBBUAFQIAFQAVEBUCADwpJgIAGUYAAAACAAAAFnwWAiYIFmoAKCBwYXJxdWV0LWNwcC1hcnJvdyB2ZXJzaW9uIDI3LjAuMBkcHAAAAMQAAABQQVIx',
      ),
    ).rejects.toThrow('The decimals in “x” have too many digits');
  });
});
