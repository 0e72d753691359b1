// What formulas, lookups, previews and transformers cost on the employee file.
import assert from 'node:assert/strict';
import { mkdirSync, openAsBlob, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyEdits } from '../engine/model/apply-edits';
import type { Mapping } from '../engine/model/mapping';
import type { PropertyType } from '../engine/model/ontology';
import { applyOntologyEdits } from '../engine/model/ontology-edit';
import type { Preview } from '../engine/model/preview';
import type { Rule } from '../engine/model/rules';
import { formatCount } from '../engine/model/wording';
import { mapping, ontology, writeEmployeeProject } from './employee-project';
import { costOfProcess, median, medianSeconds, secondsFor, WORK_FOLDER } from './measure';
import { Client, startServer } from './server';

const ROUNDS = 5;

/** Each feeds a property that the plain load does not have. */
const FORMULAS: Record<string, [PropertyType, string]> = {
  family_name: ['text', 'splitPart(column("full_name"), ",", 1)'],
  domain: ['text', 'splitPart(column("email"), "@", 2)'],
  place: ['text', 'concat(column("city"), ", ", column("country"))'],
  job_code: ['text', 'upper(left(column("job_title"), 3))'],
  monthly_pay: ['number', 'round(numberColumn("salary") / 12, 2)'],
  pay_band: ['text', 'if (numberColumn("salary") > 70000) "high" else "low"'],
  hire_year: ['number', 'year(dateColumn("hire_date"))'],
  probation_end: ['date', 'addMonths(dateColumn("hire_date"), 6)'],
  is_european: ['boolean', 'isOneOf(column("country"), "PT", "FR", "AT")'],
  approver: ['text', 'column("manager_id") orElse "none"'],
};

const shapedOntology = applyOntologyEdits(
  ontology,
  Object.entries({ ...FORMULAS, currency: ['text'] as const }).map(([property, [type]]) => ({
    op: 'add_property',
    owner: 'Employee',
    property,
    type,
  })),
);

const shaped = applyEdits(
  mapping,
  Object.entries(FORMULAS).map(([property, [, formula]]) => ({
    op: 'map_property',
    node: 'employee',
    property,
    formula,
  })),
);

const COUNTRIES: Partial<Mapping> = {
  name: 'Countries',
  source: 'countries',
  type: 'lookup',
  fileType: 'static-map',
  lookup: { key: { column: 'code' }, properties: { currency: { column: 'currency', type: 'text' } } },
};

const CURRENCY: Rule = {
  name: 'Currency',
  entity: 'Employee',
  kind: 'augment',
  lookup: 'Countries',
  key: 'country',
  set: { currency: 'currency' },
};

const TRANSFORMER = `function transform(record) {
  const [family, given] = record.full_name.split(', ');
  return { ...record, full_name: given + ' ' + family, email: record.email.toUpperCase(), monthly: Math.round(record.salary / 12) };
}`;

async function timeBuilds(plain: string, rows: number): Promise<Record<string, number>> {
  const [folder, out] = [join(WORK_FOLDER, 'shaped'), join(WORK_FOLDER, 'out')];
  await writeEmployeeProject(folder, rows);
  for (const [name, content] of Object.entries({
    'ontology.json': shapedOntology,
    'mappings/employees.json': shaped,
    'mappings/countries.json': COUNTRIES,
    'rules.json': [CURRENCY],
    'sources/countries/countries.csv': 'code,currency\nPT,EUR\nFR,EUR\nAT,EUR\nJP,JPY\nGB,GBP\nNG,NGN\nEC,USD\n',
  })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const build = async (project: string): Promise<number> => {
    rmSync(out, { recursive: true, force: true });
    const { seconds } = await costOfProcess(['bin/mapwright.js', 'build', project, '--out', out, '--strict']);
    assert.equal(JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')).nodes.Employee, rows);
    return seconds;
  };
  const pairs: [number, number][] = [];
  for (let round = 0; round < ROUNDS; round += 1) pairs.push([await build(plain), await build(folder)]);
  return {
    'Plain build, seconds': median(pairs.map(([seconds]) => seconds)),
    'With ten more properties from formulas and one from a lookup, times as long': median(pairs.map(([a, b]) => b / a)),
  };
}

async function timeInConsole(client: Client, csv: string, rows: number): Promise<Record<string, number>> {
  await client.command('saveOntology', { ontology: shapedOntology, baseRevision: 0 });
  const file = await client.upload('employees.csv', await openAsBlob(csv));
  const draft = { mapping: shaped, attachment: { id: file.id, name: 'employees.csv' } };
  const preview = (request: object): Promise<number> =>
    medianSeconds(9, async () =>
      assert.equal((await client.command<Preview>('previewDraft', { draft, ...request })).totalRows, rows),
    );
  const one = { path: 'nodes.0.properties.monthly_pay', columns: ['salary'] };
  const previews = {
    'Preview of one formula, seconds': await preview(one),
    'Preview of the whole mapping, seconds': await preview({}),
    'Preview of one formula, reading the whole file, seconds': await preview({ ...one, readsAll: true }),
  };
  const transformerId = await client.command('savePreparer', { kind: 'transformer', name: 'Tidy', text: TRANSFORMER });
  const seconds = await secondsFor(() => client.command('addFiles', { source: 'hr', files: [file], transformerId }));
  const columns = await client.command<{ name: string }[]>('detectColumns', { source: 'hr' });
  assert.equal(columns.at(-1)?.name, 'monthly');
  return { ...previews, 'Import through a transformer, records a second': Math.round(rows / seconds) };
}

export async function timeShaping(rows: number): Promise<void> {
  const plain = join(WORK_FOLDER, 'employees');
  const csv = await writeEmployeeProject(plain, rows);
  const builds = await timeBuilds(plain, rows);
  const server = await startServer();
  try {
    const figures = {
      ...builds,
      ...(await timeInConsole(await Client.signedInAt(server.setupLink as string), csv, rows)),
    };
    console.log(`\nShaping ${formatCount(rows)} employees (medians)`);
    console.table(Object.fromEntries(Object.entries(figures).map(([job, figure]) => [job, Number(figure.toFixed(3))])));
  } finally {
    await server.stop();
  }
}
