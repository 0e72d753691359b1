import { createHash } from 'node:crypto';
import { type Choice, identifier, type Sql, type Step } from './sql';

/** Raise this when the same SQL or file would give another table, so that stored ones are not reused. */
const ENGINE_VERSION = 2;

export const contentId = (...parts: unknown[]): string =>
  createHash('sha256')
    .update(JSON.stringify([ENGINE_VERSION, ...parts]))
    .digest('hex')
    .slice(0, 32);

/** Reads as a table name in SQL. */
export interface Table extends Sql {
  readonly step: Step;
}

/** A `given` table has row numbers, so it must not pass for the `stored` step that made it. */
export const stepName = ({ id, kind }: Step): Sql => identifier(`${kind === 'given' ? 'g' : 't'}${id}`);

export const reference = (step: Step): Table => ({ text: stepName(step).text, needs: [step], step });

const queriesOf = (query: Sql | Choice): Sql[] =>
  'test' in query ? [query.test, query.shortcut, query.otherwise] : [query];

function define(kind: 'view' | 'table' | 'stored', query: Sql | Choice, width?: number): Table {
  const queries = queriesOf(query);
  const isShared =
    queries.every(({ trino }) => trino !== null) &&
    queries.some(({ needs }) => needs.some((need) => need.isShared || need.handsOver));
  return reference({ id: contentId(kind, ...queries.map(({ text }) => text)), kind, query, width, isShared });
}

export const view = (query: Sql | Choice): Table => define('view', query);
export const table = (query: Sql | Choice): Table => define('table', query);
/** `width` is the number of columns, where that can be large. */
export const stored = (query: Sql | Choice, width?: number): Table => define('stored', query, width);
export const given = (id: string, width?: number): Table => reference({ id, kind: 'given', width });

/** The same rows, made by DuckDB a row at a time, for steps that a cluster may run. */
export const handedOver = ({ step }: Table): Table => reference({ ...step, isShared: false, handsOver: true });

/** A view that needs no other row to make one. If only DuckDB can run it, the steps after it may still be shared. */
export const rowByRow = (query: Sql): Table => (query.trino === null ? handedOver(view(query)) : view(query));

/** The same rows, without keeping them: a reader then pays only for the columns that it uses. */
export const asView = (rows: Table): Table => (rows.step.kind === 'given' ? rows : view(rows.step.query));

/** The ids of all `stored` steps that the tables may be made from, their own included. */
export function storedIdsBehind(tables: readonly Sql[]): string[] {
  const steps = new Set(tables.flatMap(({ needs }) => needs));
  const seen = new Map<string, Step>();
  for (const step of steps) {
    if (step.kind === 'given' || seen.has(step.id)) continue;
    seen.set(step.id, step);
    for (const { needs } of queriesOf(step.query)) for (const need of needs) steps.add(need);
  }
  return [...seen.values()].filter(({ kind }) => kind === 'stored').map(({ id }) => id);
}

/** The table's SQL with all that it reads as a WITH clause, which DuckDB can run in the store's folder. */
export function standalone({ step: last }: Table): string {
  const names = new Map<string, string>();
  const clauses: string[] = [];
  const textOf = (step: Step): string => {
    if (step.kind === 'given') return `SELECT * FROM read_parquet('tables/${step.id}.parquet', file_row_number = TRUE)`;
    const { text, needs } = 'test' in step.query ? step.query.otherwise : step.query;
    for (const need of needs) {
      if (names.has(stepName(need).text)) continue;
      const own = textOf(need);
      const name = `${need.kind === 'given' ? 'file' : 'step'}_${clauses.length + 1}`;
      names.set(stepName(need).text, name);
      clauses.push(`${name} AS (${own})`);
    }
    return text.replace(/"[gt][\da-f]{32}"/g, (name) => names.get(name) ?? name);
  };
  const query = textOf(last);
  return clauses.length ? `WITH ${clauses.join(', ')} SELECT * FROM (${query})` : query;
}
