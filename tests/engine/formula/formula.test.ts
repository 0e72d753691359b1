import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { problemWith, typeFormula } from '~/engine/formula/check';
import { explainFormula } from '~/engine/formula/explain';
import { EXAMPLE_FILE, FUNCTIONS, functionsFor, signatureOf } from '~/engine/formula/functions';
import { referencesIn, renameReferences } from '~/engine/formula/references';
import { textLiteral } from '~/engine/formula/tokens';
import { LIMITS } from '~/engine/model/limits';
import { compileFor } from '~/engine/sql/formula';
import { sql } from '~/engine/sql/sql';
import { computing, csv, PEOPLE, typed } from '../../support/documents';
import { testEngine } from '../../support/engine';

const { engine, load } = await testEngine();
const SCOPE = { columns: [{ name: 'a' }], lookups: [] };

function evaluate(formula) {
  const { result } = compileFor({ name: 'x', type: 'text' }, typeFormula(formula, {}), { settings: {} });
  return engine.read((session) => session.value(sql`SELECT ${result}`));
}

const PIECES = [
  ...Object.keys(FUNCTIONS),
  ...'( ( ( ) ) ) , , " "a" "\\ + - * / == < 1 .5 1e999 if else and or not orElse null true // constructor 😀'.split(
    ' ',
  ),
  '\n',
  ' ',
];

test('any text either checks, or gives an error at a place in it', async () => {
  const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 14 }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(fc.oneof(soup, fc.string({ unit: 'binary' })), (text) => {
      const { spot, message } = problemWith(text, SCOPE) ?? { spot: { from: 0, to: 0 }, message: explainFormula(text) };
      expect(message).not.toBe('');
      expect([0, spot.from, spot.to, text.length].toSorted((a, b) => a - b)).toEqual([
        0,
        spot.from,
        spot.to,
        text.length,
      ]);
    }),
    { numRuns: 5_000 },
  );
});

test('every formula that checks also runs', async () => {
  const atom = fc.constantFrom(
    '""',
    '"a"',
    '"(a"',
    '"2024-02-30"',
    '"yyyy"',
    '"$.a"',
    '0',
    '-1',
    '2.5',
    '1e300',
    'true',
    'null',
    'date("2024-01-31")',
    'split("a;b", ";")',
    'date("2024-01-31 10", dateFormat("yyyy-MM-dd H"))',
  );
  const names = functionsFor('rules').filter((name) => !['lookup', 'property'].includes(name));
  const { formula } = fc.letrec((tie) => ({
    formula: fc.oneof(
      { maxDepth: 3 },
      atom,
      {
        weight: 4,
        arbitrary: fc
          .constantFrom(...names)
          .chain((name) =>
            fc.tuple(...FUNCTIONS[name].parameters.map(() => tie('formula'))).map((args) => `${name}(${args})`),
          ),
      },
      fc
        .tuple(tie('formula'), fc.constantFrom('+', '*', '/', '==', '<', 'and', 'orElse'), tie('formula'))
        .map((parts) => `(${parts.join(' ')})`),
      fc.tuple(tie('formula'), tie('formula')).map(([a, b]) => `(if (1 < 2) ${a} else ${b})`),
    ),
  }));
  const sound = [...new Set(await fc.sample(formula, { numRuns: 12_000 }))]
    .filter((text) => !problemWith(text, {}))
    .slice(0, 500);
  expect(sound.length).toBeGreaterThan(300);
  const failures = [];
  for (const text of sound)
    await evaluate(text).catch((error) => failures.push(`${text}: ${error.message.slice(0, 90)}`));
  expect(failures).toEqual([]);
});

test.each([
  ['floor(19.99 * 100)', '1999'],
  ['1.1 * 3', '3.3'],
  ['1.1 * 3 == 3.3', 'true'],
  ['round(1200000000000001)', '1200000000000001'],
  ['date("Infinity", dateFormat("dd/MM/yyyy"))', null],
])('%s is %s', async (formula, result) => {
  expect(await evaluate(formula)).toBe(result);
});

const nasty = fc.string({
  unit: fc.constantFrom("'", '"', '\\', ';', '--', '/*', '//', '$$', '\n', 'x', '😀', '?', ')', '%'),
  minLength: 1,
});

test('no literal can alter the SQL', async () => {
  await fc.assert(
    fc.property(nasty, nasty, async (a, b) => {
      const [x, y] = [a, b].map(textLiteral);
      expect(await evaluate(`concat("<", ${x}, replace("=", "=", ${y}), if (${x} == ${y}) 1 else 0, ">")`)).toBe(
        `<${a}${b}${Number(a === b)}>`,
      );
      const words = a.replaceAll("'", '');
      expect(await evaluate(`formatDate(date("2024-01-31"), ${textLiteral(`yyyy'<${words}>'`)})`)).toBe(
        `2024<${words}>`,
      );
    }),
  );
});

test('no name of a column, lookup or property can alter the SQL', async () => {
  const cell = (text) => `"${text.replaceAll('"', '""')}"`;
  for (const name of (await fc.sample(nasty, { numRuns: 6 })).map((text) => `n${text}n`)) {
    const [written, ontology] = [textLiteral(name), structuredClone(PEOPLE)];
    ontology.entities[0].properties.push({ name, type: 'text' });
    const { current } = await load(
      {
        hr: [
          { nodes: [computing({ [name]: `lookup(${written}, column(${written}), ${written})` })] },
          { 'a.csv': csv(`id,${cell(name)}`, 'A,k') },
        ],
        map: [
          {
            name,
            type: 'lookup',
            fileType: 'static-map',
            lookup: { key: { column: 'key' }, properties: { [name]: { column: 'value' } } },
          },
          { 'a.csv': csv('key,value', 'k,found') },
        ],
      },
      ontology,
      {
        'rules.json': [
          { name, entity: 'Person', kind: 'compute', property: 'job', formula: `upper(property(${written}))` },
        ],
      },
    );
    expect(current('Person'), name).toEqual({ A: { id: 'A', [name]: 'found', job: 'FOUND' } });
  }
});

test('renaming a reference changes nothing else', async () => {
  await fc.assert(
    fc.property(nasty, (name) => {
      const renamed = renameReferences('concat(column("a"), "a") // column("a")', 'column', () => name);
      expect([referencesIn(renamed, 'column'), renamed.slice(-22)]).toEqual([[name], '), "a") // column("a")']);
    }),
  );
});

test.each([
  ['colum("a")', 'colum', 'Did you mean “column”?'],
  ['column("b1")', '"b1"', 'There is no column'],
  ['column("a") * 2', 'column("a")', 'Use numberColumn(…).'],
  ['column("a") != null', 'column("a")', 'write != ""'],
  ['1 = 2', '=', 'Write == to compare.'],
  ['matches("a", "(?=a)")', '"(?=a)"', 'no RE2 pattern'],
  ['formatDate(date("x"), "yyyy-mm-dd")', '"yyyy-mm-dd"', 'Write “MM” for the month.'],
])('%s is wrong at %s', (formula, at, hint) => {
  const { spot, message } = problemWith(formula, SCOPE);
  expect([formula.slice(spot.from, spot.to), message]).toEqual([at, expect.stringContaining(hint)]);
});

test.each([
  ['('.repeat(5_000), 'nest'],
  [`${'-'.repeat(5_000)}1`, 'nest'],
  [Array(2_000).fill('1').join('+'), 'nest'],
  [' '.repeat(LIMITS.formulaLength + 1), '10,000 characters'],
])('a formula past a limit is refused (%#)', (formula, reason) => {
  expect(problemWith(formula, SCOPE).message).toContain(reason);
});

test('each function’s example is what a load gives', async () => {
  const names = Object.keys(FUNCTIONS);
  const examples = (chosen) => Object.fromEntries(chosen.map((name) => [`f_${name}`, FUNCTIONS[name].example[0]]));
  const properties = typed({
    id: 'text',
    job: 'text',
    ...Object.fromEntries(names.map((name) => [`f_${name}`, 'text'])),
  });
  const { current } = await load(
    {
      hr: [
        {
          melt: { mode: 'include', columns: ['Pay'] },
          nodes: [computing({ id: '"A"', job: '"Cook"', ...examples(functionsFor('mappings')) })],
        },
        { [EXAMPLE_FILE.name]: csv(...EXAMPLE_FILE.lines) },
      ],
      Levels: [
        {
          type: 'lookup',
          fileType: 'static-map',
          lookup: { key: { column: 'code' }, properties: { Title: { column: 'title' } } },
        },
        { 'a.csv': csv('code,title', 'L1,Cook') },
      ],
    },
    { entities: [{ name: 'Person', key: ['id'], properties }] },
    {
      'rules.json': [
        {
          name: 'r',
          entity: 'Person',
          kind: 'compute',
          property: 'f_property',
          formula: FUNCTIONS.property.example[0],
        },
      ],
    },
  );
  expect(current('Person').A).toMatchObject(
    Object.fromEntries(names.map((name) => [`f_${name}`, FUNCTIONS[name].example[1]])),
  );
});

test('the manual’s table is the table of functions', () => {
  const rows = Object.entries(FUNCTIONS).map(
    ([name, { meaning, example, only }]) =>
      `| \`${signatureOf(name)}\` | ${meaning}${only ? ` In ${only} only.` : ''} | \`${example[0]}\` | ${example[1]} |`,
  );
  const written = readFileSync('docs/functions.md', 'utf8').match(/^\| `.*/gm);
  expect(written.map((row) => row.replace(/ +\|/g, ' |'))).toEqual(rows);
});
