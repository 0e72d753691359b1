import { expect, test } from 'vitest';
import { forModel } from '~/copilot/for-model';
import { formatOf } from '~/engine/suggest/fix-cells';
import { valueFinder } from '~/engine/suggest/match/enum-values';
import { setCardState } from '~/services/copilot/cards';
import { connectLookup } from '~/services/rules/save-rules';
import { computing, csv, fillPay, LEVELS, levels, PEOPLE, person } from '../support/documents';
import { testWorkspaces } from '../support/workspace';

const workspace = await testWorkspaces();
const { scope, ask, addMapping, draftOf } = await workspace();
await addMapping('levels', levels(), LEVELS);
const draft = await draftOf(
  await addMapping(
    'hr',
    { nodes: [person('job')] },
    csv('id,job,First,Last Name,Salary,Status,Jan,Feb', 'A,L1,Ana,Silva,10,Active,1,2', 'B,L2,Bo,Ng,20,Left,3,4'),
  ),
);

test.each([
  ['Set Person.pay to Salary times 12', 'pay', 'numberColumn("salary") * 12', '120'],
  ['set pay to Salary plus Jan times 2', 'pay', 'numberColumn("salary") + numberColumn("jan") * 2', '12'],
  ['Set pay to Salary plus Jan, divided by 2', 'pay', '(numberColumn("salary") + numberColumn("jan")) / 2', '5.5'],
  ['Set pay to 12 * numberColumn("Salary")', 'pay', '12 * numberColumn("Salary")', '120'],
  ['Set name to First + Last Name', 'name', 'concat(column("first"), " ", column("last_name"))', 'Ana Silva'],
  ['Combine First and Last Name into name', 'name', 'concat(column("first"), " ", column("last_name"))', 'Ana Silva'],
  ['Set name to Last Name in upper case', 'name', 'upper(column("last_name"))', 'SILVA'],
  [
    'Set Person.name to concat(column("Last Name"), ", ", column("First"))',
    'name',
    'concat(column("Last Name"), ", ", column("First"))',
    'Silva, Ana',
  ],
  ['name = lookup("levels", column("job"), "title")', 'name', 'lookup("levels", column("job"), "title")', 'Cook'],
])('“%s” gives a previewed formula', async (text, property, formula, first) => {
  const { card, text: reply } = await ask(text, { draft });
  expect(card?.mapping.nodes[0].properties[property], reply).toEqual({ formula });
  expect(card.preview.rows[0].cells.at(-1)).toBe(first);
  expect(JSON.stringify(forModel({ summary: '', cards: [card] }, 3))).not.toContain(first);
});

test.each([
  ['Skip rows where Status is left', 'lower(column("status")) != "left"', 1],
  ['Keep only records where Salary is over 15', 'numberColumn("salary") > 15', 1],
  ['Keep only rows where job contains L1', 'contains(lower(column("job")), "l1")', 1],
  [
    'Keep rows where Status is Left or job is L1',
    'lower(column("status")) == "left" or lower(column("job")) == "l1"',
    0,
  ],
  ['Keep rows where Status is one of Left, Gone', 'isOneOf(lower(column("status")), "left", "gone")', 1],
  ['Skip rows where Status is either Left or blank', 'not (isOneOf(lower(column("status")), "left", ""))', 1],
  ['Keep rows where Salary is 20 or more', 'numberColumn("salary") >= 20', 1],
  ['Drop only rows where 15 < numberColumn("Salary")', 'not (15 < numberColumn("Salary"))', 1],
  ['Remove rows where column("Status") == "Left"', 'not (column("Status") == "Left")', 1],
  ['Don’t load rows with no Salary', 'column("salary") != ""', 0],
  ['Filter on column("Status") == "Active"', 'column("Status") == "Active"', 1],
])('“%s” gives a filter', async (text, filter, filtered) => {
  const { card, text: reply } = await ask(text, { draft });
  expect([card?.mapping.filter, card?.evidence.filtered], reply).toEqual([filter, filtered]);
});

test.each([
  ['Melt Jan and Feb', { mode: 'include', columns: ['jan', 'feb'] }],
  ['Unpivot all columns but id and job', { mode: 'exclude', columns: ['id', 'job'] }],
])('“%s” gives a melt', async (text, melt) => {
  const { card, text: reply } = await ask(text, { draft });
  expect(card?.mapping.melt, reply).toEqual(melt);
});

test.each([
  'Keep rows where Jan equals Feb',
  'Keep rows where Status is the same as last month',
  'Keep rows where Status is Active and numberColumn("Salary") > 5',
  'Use the levels lookup to fill pay',
  'Maybe upper(column("job")) would do',
])('“%s” is not guessed at', async (text) => {
  expect((await ask(text, { draft })).cards).toEqual([]);
});

test('a formula that does not check is sent back with its place', async () => {
  const { cards, text } = await ask('Set pay to column("Salary") * 12', { draft });
  expect([cards, text]).toEqual([[], expect.stringMatching(/character 1: .*numberColumn/)]);
});

test('formulas, filters and functions are explained in words', async () => {
  const shaped = {
    ...draft,
    mapping: {
      ...draft.mapping,
      filter: 'column("job") != ""',
      nodes: [computing({ name: 'upper(column("job")) orElse "none"' })],
    },
  };
  const replyTo = async (text) => (await ask(text, { draft: shaped })).text;
  expect(await replyTo('Explain the formula for name')).toBe(
    '- Person.name is the column “job” in capitals or, if that is blank, “none”.',
  );
  expect(await replyTo('What does the filter do?')).toContain('kept only if the column “job” is not blank');
  expect(await replyTo('What does splitPart do?')).toContain('counted from 1');
});

test('a file becomes a lookup', async () => {
  const { card } = await ask('Make this file a lookup keyed by Code', {
    file: ['bands.csv', csv('Band,Code,Max', 'Low,B1,10')],
  });
  expect(card.mapping).toMatchObject({
    type: 'lookup',
    fileType: 'static-map',
    lookup: { key: { column: 'code' }, properties: { max: { type: 'number' } } },
  });
});

test('a property is connected to a lookup by a card, which a later Save of the rules outdates', async () => {
  const replacing = await ask('Replace Person.job with title from levels');
  expect(replacing.card?.rules, replacing.text).toMatchObject([{ kind: 'replace', property: 'job', with: 'title' }]);
  const { card, cardId } = await ask('Look up job in levels');
  expect(card.rules).toMatchObject([{ kind: 'augment', key: 'job', set: { pay: 'pay' } }]);
  await connectLookup(scope, { rule: fillPay() });
  await expect(setCardState(scope, cardId, 'applied')).rejects.toThrow('The rules were saved after');
  expect((await ask('Explain the rules')).text).toContain('Looks up Person.job in “levels”');
});

async function unreadable(type, cells, text = 'Fix the unreadable cells') {
  const ontology = structuredClone(PEOPLE);
  ontology.entities[0].properties.push({
    name: 'x',
    type,
    ...(type === 'enum' && { values: ['Full time', 'Part time'] }),
  });
  const admin = await workspace(ontology);
  const id = await admin.addMapping(
    'hr',
    { nodes: [person('x')] },
    csv('id,x', ...cells.map((cell, index) => `P${index},"${cell}"`)),
  );
  return admin.ask(text, { draft: await admin.draftOf(id) });
}

test.each([
  ['number', ['5 kg', '7', 'TBD'], ['5', '7', null]],
  ['boolean', ['on', 'no', 'Off'], ['true', 'false', 'false']],
  ['date', ['Mar 2024', '2024-02-01', '31 12 2023'], ['2024-03-01', '2024-02-01', '2023-12-31']],
  ['date', ['45123', '1 Mar 2024', '45124,75'], ['2023-07-16', '2024-03-01', '2023-07-17']],
  ['datetime', ['45123.5', '2024-03-01 08:00'], ['2023-07-16T12:00:00Z', '2024-03-01T08:00:00Z']],
  ['date', ['01/02/2024', '03/04/2024'], ['2024-02-01', '2024-04-03'], 'The dates are day first'],
])('unreadable %s cells %j get a formula', async (type, cells, values, text?) => {
  const { card, text: reply } = await unreadable(type, cells, text);
  expect([card?.preview.rows.map((row) => row.cells.at(-1)), card?.evidence.problems], reply).toEqual([values, []]);
});

test('an enum’s spellings get synonyms, of which a model sees none', async () => {
  const { card, text } = await unreadable('enum', ['FT', 'part-time', 'Intern', 'Full time']);
  expect(card.ontology.entities[0].properties.at(-1).synonyms).toEqual({
    'Full time': ['FT'],
    'Part time': ['part-time'],
  });
  expect(text).toContain('no safe way to read 1 spelling');
  expect(JSON.stringify(forModel({ summary: text, cards: [card] }, 0))).not.toMatch(/FT|Intern/);
});

test.each([
  ['number', ['5 kg', '7 lb'], 'no safe way'],
  ['number', ['5k'], 'no safe way'],
  ['date', ['01/02/2024'], 'whether the day or the month comes first'],
])('nothing is guessed for %s cells %j', async (type, cells, advice) => {
  const { cards, text } = await unreadable(type, cells);
  expect([cards, text]).toEqual([[], expect.stringContaining(advice)]);
});

test('a spelling is taken for a value, or for a format, only where it can mean nothing else', () => {
  const meant = ['Inactive', 'Actve', 'Grade 3', 'A'].map((text) => valueFinder(['Active', 'Away', 'Grade 1'])(text));
  expect(meant).toEqual([undefined, 'Active', undefined, undefined]);
  expect(['Mar 24', '1 2 2024', '2024', '2024年3月1日', '13/2/24 9:05 pm'].map((text) => formatOf(text))).toEqual([
    undefined,
    undefined,
    undefined,
    "yyyy'年'M'月'd'日'",
    'd/M/yy h:mm a',
  ]);
});

test('a vault for a mapping that melts all other columns takes those that it does not list too', async () => {
  const melting = { ...draft, mapping: { ...draft.mapping, melt: { mode: 'exclude', columns: ['id', 'job'] } } };
  const { card } = await ask('Derive a vault', { draft: melting });
  expect(card.mapping.vault.satellites.map(({ columns }) => columns)).toEqual([
    ['job', '_melted_column', '_melted_cell'],
  ]);
  // One row for each of a record's six melted columns.
  expect(Object.values(card.evidence.vault).at(-1)).toBe(card.evidence.vault.hub_person * 6);
});
