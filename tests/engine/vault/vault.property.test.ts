import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { PEOPLE, person, team } from '../../support/documents';
import { testEngine } from '../../support/engine';
import { modelVault } from '../../support/vault-model';

const { load } = await testEngine();

const cell = (...values) => fc.constantFrom(null, ...values);
const row = fc.record({
  id: cell('A', 'a', 'B"', 'C\\'),
  team: cell('X', 'x||y'),
  n: cell('2', '10', 'z'),
  b: cell('^^', 'é', 'É'),
  a: cell('1', '1.0'),
});
const file = fc.array(row, { maxLength: 6 });
const history = fc.array(fc.array(file, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 4 });
const options = fc.record({
  hash: fc.constantFrom('md5', 'sha256'),
  upperCaseKeys: fc.boolean(),
  expectNullKey: fc.boolean(),
  erased: fc.subarray(['A']),
});

const FIELDS = ['id', 'team', 'n', 'b', 'a', 'filler'];
const asCsv = (rows) =>
  Papa.unparse({
    fields: FIELDS,
    data: rows.map((one) => FIELDS.map((field) => one[field] ?? (field === 'filler' ? 'x' : ''))),
  });
const satellite = (name, parent, more?) => ({ name, parent, columns: ['b', 'a'], ...more });

test('the SQL gives what loading one batch at a time would', async () => {
  await fc.assert(
    fc.property(history, options, fc.boolean(), async (months, { expectNullKey, erased, ...settings }, graph) => {
      const vault = {
        hubs: [
          { node: 'person', load: 'full' },
          { node: 'team', expectNullKey },
        ],
        links: [{ name: 'in', hubs: ['person', 'team'], dependentChildren: ['n'], load: 'full' }],
        satellites: [
          satellite('last', 'person'),
          satellite('last', 'in'),
          satellite('every', 'person', { type: 'multi-active-standard' }),
          satellite('changed', 'person', { type: 'multi-active-delta', sequence: 'n' }),
        ],
        references: [{ name: 'codes', columns: ['n', 'b'] }],
      };
      const files = months.flatMap((parts, month) =>
        parts.map((rows, part) => [`2024-0${month + 1}-01-${part}.csv`, asCsv(rows)]),
      );
      const erasure = {
        type: 'correction',
        correction: 'delete-subjects',
        subjects: { entity: { formula: '"Person"' }, key: { column: 'id' } },
      };
      const loaded = await load(
        {
          hr: [
            { nodes: [person(), team()], vault, graph },
            Object.fromEntries(files),
            { headerRow: 1, delimiter: ',' },
          ],
          ...(erased.length > 0 && { erase: [erasure, { '2024-09-01.csv': `id\n${erased.join('\n')}\n` }] }),
        },
        PEOPLE,
        { 'project.json': { vault: settings } },
      );
      const built = Object.keys(loaded.report.vault).map((name) => [
        name,
        loaded
          .vault(name)
          .filter(({ record_source }) => record_source === 'hr')
          .map(({ record_source: _, ...cells }) => JSON.stringify(Object.values(cells)))
          .sort(),
      ]);
      const batches = months.map((parts, month) => ({ at: `2024-0${month + 1}-01T00:00:00Z`, rows: parts.flat() }));
      expect(Object.fromEntries(built.filter(([, rows]) => rows.length))).toEqual(
        modelVault(batches, { ...settings, expectNullKey, erased }),
      );
    }),
    { numRuns: Number(process.env.RUNS ?? 12) },
  );
});
