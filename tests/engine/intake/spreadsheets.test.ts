// What spreadsheets leave in a table, whether it is saved as a workbook or as CSV.
import { describe, expect, test } from 'vitest';
import { studyTable } from '~/engine/intake/profile';
import { workbook } from '../../../bench/workbook';
import { computing, csv, link, PEOPLE, person, team, typed } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, load, stage } = await testEngine();

describe('a row of units', () => {
  const table = (...rows) => csv('id,weight,pay,born', ...rows, 'B,80.5,"1,200",1990-03-01', 'C,70,900,1991-04-02');

  test.each([',kg,EUR,(yyyy-mm-dd)', '-,[kg],€/h,DD.MM.YYYY', 'Unit,lbs,in 1000 USD,UTC', ',m s-1,PSU,', ',°C,,'])(
    '%s is left out, and the records keep their numbers',
    async (units) => {
      const { current, rejects, report } = await load({
        hr: [{ nodes: [person('pay', 'born')] }, { 'a.csv': `${table(units)}D,1,much,\n` }],
      });
      expect([Object.keys(current('Person')).sort(), rejects]).toEqual([['B', 'C', 'D'], ['5 bad_value pay']]);
      expect(report.warnings).toEqual(['a.csv: Left out row 2, which gives the columns’ units.']);
    },
  );

  test('may start in the first column, and is kept where the source says so', async () => {
    const content = csv('time,heat', 's,°C', '1,20', '2,21');
    expect(await stage(content)).toMatchObject({ rowCount: 2 });
    expect(await stage(content, 'a.csv', { keepUnits: true })).toMatchObject({ rowCount: 3, warnings: [] });
  });

  test('may describe the columns of words too', async () => {
    expect(await stage(csv('id,weight,pay,paid', ',kg,EUR,yes/no', 'A,70,900,yes'))).toMatchObject({ rowCount: 1 });
  });

  test.each([
    csv('id,weight,name', ',kg,Al', 'B,70,Bo', 'C,80,Cy'),
    table('A,kg,EUR,'),
    table(',n/a,unknown,(none)'),
    table(',kg,12,'),
    csv('unit,factor', 'kg,', 'g,0.001', 't,1000'),
    csv('id,size', 'A1,m', '2,40', '3,42'),
    csv('store,department,manager', 'ALL,ALL,Anna', '101,10,Bo', '102,20,Cy'),
    csv('store,department', 'ALL,ALL', '101,10', '102,20'),
    csv('postcode,surcharge', 'ALL,free', '1010,5', '1020,6'),
    csv('account,name,balance', 'CAD,,n/a', '1001,Cash,5', '1002,Bank,6'),
    csv('parent,name,shirt,trousers', ',Anna,L,L', '1,Bo,40,32', '1,Cy,42,34'),
    csv('parent,name,weight,pay', ',Anna,kg,EUR', '1,Bo,40,32', '1,Cy,42,34'),
    csv('from,to', 'EUR,USD', 'GBP,CHF', 'JPY,SEK'),
  ])('is not seen in %j', async (content) => {
    expect(await stage(content)).toMatchObject({ rowCount: 3, warnings: [] });
  });
});

describe('error cells', () => {
  const ERROR = 'holds a spreadsheet’s error';
  const error = (text) => ({ xml: `t="e"><f>A1</f><v>${text}</v>` });
  const ROWS = [
    ['id', 'name', 'pay', 'team'],
    ['A', '#REF!', '#DIV/0!', '#N/A'],
    ['#VALUE!', 'Bo', '2', 'X'],
    ['C', '#1 fan!', '#N/A', 'X'],
  ];

  test.each([
    ['xlsx', workbook({ S: ROWS.map((row) => row.map((cell) => (/^#[A-Z]/.test(cell) ? error(cell) : cell))) })],
    ['csv', csv(...ROWS)],
    [
      'txt',
      csv(...ROWS)
        .replaceAll(',', '; ')
        .replace('#REF!', '#BEZUG!')
        .replace('#VALUE!', '#¡VALOR!'),
    ],
  ])('in a .%s file are rejected with their cause, and earlier values stand', async (extension, content) => {
    const { current, edges, rejects, raw } = await load({
      hr: [
        { nodes: [person('name', 'pay'), team()], relations: [link('IN')] },
        { '2024-01-01.csv': csv('id,name,pay,team', 'A,Al,1,X'), [`2024-02-01.${extension}`]: content },
      ],
    });
    expect(current('Person')).toEqual({ A: { id: 'A', name: 'Al', pay: 1 }, C: { id: 'C', name: '#1 fan!' } });
    expect([Object.keys(current('Team')), edges('IN')]).toEqual([['X'], ['A>X 2024-01-01..', 'C>X 2024-02-01..']]);
    expect(rejects).toEqual(['2 bad_value name', '2 bad_value pay', '2 bad_value team', '3 bad_value id']);
    for (const { message } of raw.rejects) expect(message).toContain(ERROR);
  });

  test('reach no formula, list or record id, even through a transformer', async () => {
    const ontology = {
      entities: [{ ...PEOPLE.entities[0], properties: typed({ id: 'text', name: 'text', tags: 'list' }) }],
    };
    const { current, rejects } = await load(
      {
        hr: [
          { recordIdColumn: 'ref', nodes: [computing({ name: 'concat("Dr ", column("moved"))' }, 'tags')] },
          { 'a.csv': csv('id,name,tags,ref', 'A,#NAME?,#NUM!,1', 'B,Bo,x,#REF!', 'C,Cy,x;y,3') },
          { transformer: 'move' },
        ],
      },
      ontology,
      { 'transformers/move.js': 'function transform({ name, ...rest }) { return { ...rest, moved: name }; }' },
    );
    expect(current('Person')).toEqual({ A: { id: 'A' }, C: { id: 'C', name: 'Dr Cy', tags: ['x', 'y'] } });
    expect(rejects).toEqual(['2 bad_value moved', '2 bad_value tags', '3 bad_value ref']);
  });

  test('are unknown where the source says so', async () => {
    const { current, rejects } = await load({
      hr: [{ nodes: [person('name')] }, { 'a.csv': csv('id,name', 'A,#N/A') }, { nullValues: ['#N/A'] }],
    });
    expect([current('Person'), rejects]).toEqual([{ A: { id: 'A' } }, []]);
  });
});

describe('day numbers', () => {
  const file = { 'a.csv': csv('id,born', 'A,45123', 'B,2024-03-01', 'C,1990') };

  test.each([
    [{ nodes: [person('born')] }, 'Person.born needs a date.'],
    [{ nodes: [person()], eventDate: { column: 'born' } }, 'The event date needs a date.'],
  ])('are named as the cause', async (mapping, message) => {
    const { raw } = await load({ hr: [mapping, file] });
    expect(raw.rejects.map((reject) => reject.message)).toEqual([
      expect.stringMatching(`^${message} .*day number.*spreadsheetDate`),
      message,
    ]);
  });

  test('among dates leave their column a date, as errors leave any column its type', async () => {
    const { profile } = await studyTable(
      engine,
      await stage(csv('hired,zip,pay', '39690,39690,#DIV/0!', '2019-01-14,45123,12.5')),
    );
    expect(profile.columns.map(({ valueType }) => valueType)).toEqual(['date', 'number', 'number']);
  });

  test('are read by the function that the message names', async () => {
    const { current, rejects } = await load({
      hr: [{ nodes: [computing({ born: 'spreadsheetDate(column("born"))' })] }, file],
    });
    expect([current('Person').A.born, rejects]).toEqual(['2023-07-16', ['3 bad_value born', '4 bad_value born']]);
  });
});
