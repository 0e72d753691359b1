import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fieldText } from '~/engine/intake/fields';
import { prepareTable } from '~/engine/intake/prepare';
import { readRows } from '~/engine/intake/preview';
import { previewMapping } from '~/engine/run/preview';
import { computing, csv, fillPay, LEVELS, levels, mappingOf, PEOPLE, person } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, load, project, stage } = await testEngine();
const column = (name) => ({ column: name });
const withRules = (feeds, ...rules) => load(feeds, PEOPLE, { 'rules.json': rules });

describe('formulas', () => {
  test.each([
    ['pay', 'numberColumn("x") * 2', 'lots', ['2 bad_value x']],
    ['pay', 'number(column("x"))', 'lots', ['2 bad_value x']],
    ['pay', 'column("x")', 'lots', ['2 bad_value x']],
    ['born', 'date(column("x"), dateFormat("dd.MM.yyyy"))', '31.02.2024', ['2 bad_value x']],
    ['born', 'date(column("x"))', '01/02/2024', ['2 bad_value x']],
    ['pay', 'number(column("x"))', 'N/A', []],
    ['pay', 'if (column("x") == "TBD") null else numberColumn("x")', 'TBD', []],
    ['job', 'if (numberColumn("x") > 5) "high" else "low"', 'lots', ['2 bad_value x']],
    ['job', 'concat("n", number(column("x")))', 'lots', ['2 bad_value x']],
    ['pay', 'if (numberColumn("x") == null) null else numberColumn("x")', 'lots', []],
    ['pay', 'numberColumn("x") / 0', '5', []],
  ])('%s as %s over %s is unknown, with the rejects %j', async (property, formula, cell, expected) => {
    const { current, rejects } = await load({
      hr: [{ nodes: [computing({ [property]: formula })] }, { 'a.csv': csv('id,x', `A,${cell}`) }],
    });
    expect([current('Person'), rejects]).toEqual([{ A: { id: 'A' } }, expected]);
  });

  test('a result that cannot be read leaves the earlier value standing', async () => {
    const { history } = await load({
      hr: [
        { nodes: [computing({ pay: 'number(column("x"))' })] },
        { '2024-01-01.csv': csv('id,x', 'A,5'), '2024-02-01.csv': csv('id,x', 'A,five') },
      ],
    });
    expect(history('A', 'pay')).toEqual(['2024-01-01.. 5']);
  });
});

test('melting gives a record for each column, and the filter sees them one by one', async () => {
  const { history, report } = await load({
    hr: [
      {
        melt: { mode: 'exclude', columns: ['id'] },
        filter: 'column(meltColumns()) != ""',
        eventDate: { formula: 'date(meltColumns(), dateFormat("MMM yyyy"))' },
        nodes: [computing({ pay: 'numberColumn(meltColumns())' })],
      },
      { '2024-06-01.csv': csv('id,Jan 2024,Feb 2024,Mar 2024', 'A,1,,3') },
    ],
  });
  expect(history('A', 'pay')).toEqual(['2024-01-01..2024-03-01 1', '2024-03-01.. 3']);
  expect(report.files).toMatchObject([{ rows: 3, loaded: 2, filtered: 1 }]);
});

test('melted columns share a decimal mark, and an action’s formula reads a column as its cells prove', async () => {
  const { raw } = await load({
    hr: [
      {
        melt: { mode: 'exclude', columns: ['id'] },
        nodes: [computing({ id: 'meltColumns()', pay: 'numberColumn(meltColumns())' })],
      },
      { 'a.csv': csv('id,Jan,Feb', 'A,"1.234,5",2.500') },
    ],
    ops: [
      { action: { formula: 'if (month(dateColumn("x")) == 2) "A" else "D"' }, nodes: [person()] },
      { 'a.csv': csv('id,x', 'B,01/02/2024', 'C,25/02/2024') },
    ],
  });
  expect(raw.nodes.map(({ key, properties }) => `${key} ${properties.pay}`).sort()).toEqual([
    'B null',
    'C null',
    'Feb 2500',
    'Jan 1234.5',
  ]);
});

test('a row that the filter cannot read is rejected, and a file that it empties is warned of', async () => {
  const files = { '2024-01-01.csv': csv('id,x', 'A,1', 'B,1 FTE', 'C,TBD'), '2024-02-01.csv': csv('id,x', 'A,0') };
  const { rejects, report, version } = await load({
    hr: [{ fileType: 'temporal', filter: 'column("x") != "TBD" and numberColumn("x") > 0', nodes: [person()] }, files],
  });
  expect([rejects, report.files[0], version.manifest.damagedSnapshots.length]).toMatchObject([
    ['3 bad_value x'],
    { loaded: 1, filtered: 1, rejected: 1 },
    1,
  ]);
  expect(report.warnings).toEqual([expect.stringContaining('2024-02-01.csv: the filter of “hr” keeps none')]);
});

describe('rules', () => {
  const staff = [
    { nodes: [person('job', 'pay')] },
    { '2024-01-01.csv': csv('id,job,pay', 'A,L1,', 'B,L2,99', 'C,L9,') },
  ];

  test('each runs on the result of the one before', async () => {
    const title = {
      name: 'Title',
      entity: 'Person',
      kind: 'replace',
      lookup: 'levels',
      property: 'job',
      with: 'title',
    };
    const feeds = { staff, levels: [levels(), { 'a.csv': LEVELS }] };
    expect((await withRules(feeds, fillPay(), title)).current('Person')).toEqual({
      A: { id: 'A', job: 'Cook', pay: 10 },
      B: { id: 'B', job: 'Chef', pay: 99 },
      C: { id: 'C' },
    });
    expect((await withRules(feeds, title, fillPay())).current('Person').A).toEqual({ id: 'A', job: 'Cook' });
  });

  test.each([
    [
      'transactional-profile',
      {},
      ['code,title,pay', 'L1,,11'],
      ['code,title,pay', 'L2,,5'],
      ['2024-01-01..2024-02-01 ?', '2024-02-01.. 11'],
    ],
    [
      'temporal',
      {},
      ['code,title,pay', 'L1,,11'],
      ['code,title,pay', 'L2,,5'],
      ['2024-01-01..2024-02-01 ?', '2024-02-01..2024-03-01 11', '2024-03-01.. ?'],
    ],
    ['static-map', {}, ['code,title,pay', 'L1,,11'], ['code,title,pay', 'L1,,12'], ['2024-01-01.. 12']],
    [
      'transactional-log',
      {
        log: { attribute: column('what'), value: column('to') },
        lookup: { key: column('code'), properties: { pay: { type: 'number' } } },
      },
      ['code,what,to', 'L1,Pay,11'],
      ['code,what,to', 'L1,pay,12'],
      ['2024-01-01..2024-02-01 ?', '2024-02-01..2024-03-01 11', '2024-03-01.. 12'],
    ],
  ])('a node follows a %s lookup through time', async (fileType, more, february, march, expected) => {
    const files = { '2024-02-01.csv': csv(...february), '2024-03-01.csv': csv(...march) };
    expect(
      (await withRules({ staff, levels: [levels({ fileType, ...more }), files] }, fillPay())).history('A', 'pay'),
    ).toEqual(expected);
  });

  test('a target group is one lookup, and an intermediate property stays out of the graph', async () => {
    const { current } = await withRules(
      {
        staff: [{ nodes: [{ ...person(), intermediate: { level: column('job') } }] }, staff[1]],
        north: [levels({ targetGroup: 'levels' }), { 'a.csv': csv('code,title,pay', 'L1,,1') }],
        south: [levels({ targetGroup: 'levels' }), { 'a.csv': csv('code,title,pay', 'L2,,2') }],
      },
      fillPay({ key: 'level' }),
    );
    expect(current('Person')).toEqual({ A: { id: 'A', pay: 1 }, B: { id: 'B', pay: 2 }, C: { id: 'C' } });
  });

  test('what a rule cannot read, or an enum cannot take, is warned of', async () => {
    const ontology = structuredClone(PEOPLE);
    Object.assign(ontology.entities[0].properties[1], { type: 'enum', values: ['Cook'] });
    const rules = [
      fillPay({ set: { name: 'title' } }),
      { name: 'Parse', entity: 'Person', kind: 'compute', property: 'pay', formula: 'number(property("job"))' },
    ];
    const { report } = await load({ staff, levels: [levels(), { 'a.csv': LEVELS }] }, ontology, {
      'rules.json': rules,
    });
    expect(report.warnings).toEqual([
      expect.stringContaining('“Pay” gave 1 result'),
      expect.stringContaining('“Parse” gave 3 results'),
    ]);
  });

  test('an invalid rule stops the load by name, unless it is disabled', async () => {
    await expect(withRules({ staff }, fillPay())).rejects.toThrow(/Rule “Pay”.*no enabled lookup/);
    expect((await withRules({ staff }, fillPay({ enabled: false }))).report.nodes.Person).toBe(3);
  });
});

describe('preparing', () => {
  const prepared = (code, content = csv('Staff No,job', 'A,Cook', 'B,Chef')) =>
    load({ hr: [{ nodes: [person('job')] }, { 'a.csv': content }, { importer: 'i', transformer: 't' }] }, PEOPLE, {
      'importers/i.rules': 'Staff No = id',
      'transformers/t.js': code,
    });

  test('a transformer gets the renamed fields and no host, and a record that it throws on is rejected', async () => {
    const { current, rejects } = await prepared(
      'function transform({ id }) { if (id === "B") throw new Error("no"); return { ID: id, Job: [typeof process, typeof require, typeof fetch].join() }; }',
    );
    expect([current('Person'), rejects]).toEqual([
      { A: { id: 'A', job: 'undefined,undefined,undefined' } },
      ['3 transform_failed'],
    ]);
  });

  test('any records and results cross into QuickJS and back as JSON would carry them', async () => {
    const text = fc.string({ unit: fc.constantFrom('a', '\x1f', '\0', '"', '\\', '[', '😀', '\n', '\x1e') });
    const result = fc.dictionary(
      fc.constantFrom('a', 'b', 'constructor', 'x y'),
      fc.oneof(text, fc.constantFrom(null, 1.5, true, [1], { a: '' })),
      { maxKeys: 2 },
    );
    const code =
      'const transform = (r) => ({ echo: r.echo, ...JSON.parse(r.result), gone: r.echo ? undefined : new Date(0) })';
    const asText = (record) =>
      Object.fromEntries(
        Object.entries(record)
          .map(([name, value]) => [name, fieldText(value)])
          .filter(([, value]) => value),
      );
    const cell = (content) => `"${content.replaceAll('"', '""')}"`;
    for (const records of await fc.sample(
      fc.array(
        fc.tuple(
          text.filter((one) => !one.includes('\0')),
          result,
        ),
        { minLength: 1, maxLength: 6 },
      ),
      { numRuns: 12 },
    )) {
      const staged = await stage(
        csv('echo,result', ...records.map(([echo, more]) => `${cell(echo)},${cell(JSON.stringify(more))}`)),
      );
      const got = await engine.write(async (session) => {
        const table = await prepareTable(session, staged, { transformer: { name: 't', code } }, { settings: {} });
        return (await readRows(session, table)).map(({ cells }) =>
          asText(Object.fromEntries(table.columns.map(({ header }, index) => [header, cells[index]]))),
        );
      });
      expect(got).toEqual(
        records.map(([echo, more]) => asText({ echo, ...more, gone: fieldText(echo) ? null : new Date(0).toJSON() })),
      );
    }
  });

  test('a number keeps its value among decimal commas, NaN is rejected, and a field that passes through keeps its header', async () => {
    const { current, rejects } = await load(
      {
        hr: [
          { melt: { mode: 'include', columns: ['Jan 2024'] }, nodes: [computing({ job: 'meltColumns()' }, 'pay')] },
          { 'a.csv': csv('id;h;Jan 2024', 'A;9;1', 'B;lots;2') },
          { transformer: 't', decimal: ',' },
        ],
      },
      PEOPLE,
      { 'transformers/t.js': 'const transform = (record) => ({ ...record, pay: record.h / 8 })' },
    );
    expect([current('Person').A, rejects]).toEqual([{ id: 'A', job: 'Jan 2024', pay: 1.125 }, ['3 bad_value pay']]);
  });

  test('empty and malformed rows keep their places, and a file with no record is no fault', async () => {
    const code = 'const transform = (record) => (record.id === "C" ? null : record)';
    expect((await prepared(code, csv('Staff No,job', 'A,Cook', ',', 'B,x,y', 'C,Chef', 'D,Clerk'))).rejects).toEqual([
      '4 malformed_row',
      '5 transform_failed',
    ]);
    expect((await prepared(code, csv('Staff No,job'))).report.nodes.Person).toBe(0);
  });

  test('rows keep their numbers across threads', async () => {
    const rows = Array.from({ length: 30_000 }, (_, index) => `P${index},${index + 2}`);
    const { report, rejects } = await prepared(
      'const transform = (record) => (record.job % 10000 ? record : null)',
      csv('Staff No,job', ...rows),
    );
    expect([report.nodes.Person, rejects]).toEqual([
      29_997,
      [10_000, 20_000, 30_000].map((row) => `${row} transform_failed`),
    ]);
  });

  test.concurrent.each([
    ['function transform() { for (;;) try { for (;;); } catch {} }', 'ran out of time'],
    ['const kept = []; function transform() { for (;;) kept.push(new ArrayBuffer(1e7)); }', 'ran out of memory'],
    ['\nfunction transform( {', 'cannot run'],
    ['const other = 1', 'must define a function'],
  ])('%j fails the load', async (code, message) => {
    await expect(prepared(code)).rejects.toThrow(message);
  });
});

const read = await project({
  hr: [
    { nodes: [person()] },
    { 'a.csv': csv('id,job,pay,bonus,born', 'A,Cook,5,1,01/02/2024', 'B,Cook,lots,2,', 'C,Chef,7,3,') },
  ],
});

describe('previews', () => {
  const preview = (parts, request = {}) =>
    engine.read((session) =>
      previewMapping(
        session,
        { ...mappingOf('hr', parts), columns: read.mappings[0].columns },
        { ...read, mappings: [] },
        read.sources[0].files[0],
        { columns: [], records: 'all', ...request },
      ),
    );
  const cellsOf = async (...request) => (await preview(...request)).rows.map(({ cells }) => cells.join());

  test('all, included, excluded and unreadable records', async () => {
    const parts = { filter: 'column("job") == "Cook"', nodes: [person('pay')] };
    const shown = await Promise.all(
      ['all', 'included', 'excluded', 'unreadable'].map((records) => cellsOf(parts, { records })),
    );
    expect(shown).toEqual([['A,5', 'B,lots', 'C,7'], ['A,5', 'B,lots'], ['C,7'], ['B,lots']]);
  });

  test('one property’s unique values and distribution', async () => {
    expect(
      await preview(
        { nodes: [computing({ job: 'upper(column("job"))' })] },
        { path: 'nodes.0.properties.job', isUnique: true },
      ),
    ).toMatchObject({
      rows: [
        { cells: ['COOK'], count: 2 },
        { cells: ['CHEF'], count: 1 },
      ],
      distribution: [
        { value: 'COOK', count: 2 },
        { value: 'CHEF', count: 1 },
      ],
    });
  });

  test('the chosen melted column, beside the chosen columns', async () => {
    const parts = {
      melt: { mode: 'include', columns: ['pay', 'bonus'] },
      nodes: [computing({ pay: 'numberColumn(meltColumns())' })],
    };
    expect(await cellsOf(parts, { melted: 'bonus', columns: ['job'] })).toEqual(['Cook,A,1', 'Cook,B,2', 'Chef,C,3']);
  });

  test('a column that reads two ways is left out, and the others are shown', async () => {
    expect(await preview({ nodes: [person('born')] })).toMatchObject({
      titles: ['Person.id'],
      problems: [expect.stringContaining('day first or month first')],
    });
  });

  test('a half-finished mapping shows what it can, and says what it cannot', async () => {
    const nodes = [{ id: 'x', entity: 'Nothing', properties: { job: column('job'), pay: { formula: '1 +' } } }];
    const { titles, problems } = await preview({
      fileType: 'transactional-log',
      filter: 'nope',
      melt: { mode: 'include', columns: [] },
      nodes,
    });
    expect([titles, problems.length]).toEqual([['Nothing.job'], 2]);
    expect((await preview({})).matching).toBe(3);
  });
});
