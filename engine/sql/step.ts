import { createHash } from 'node:crypto';
import { identifier, type Sql } from './sql';

/** Raise this when the same SQL or file would give another table, so that stored ones are not reused. */
const ENGINE_VERSION = 1;

export const contentId = (...parts: unknown[]): string =>
  createHash('sha256')
    .update(JSON.stringify([ENGINE_VERSION, ...parts]))
    .digest('hex')
    .slice(0, 32);

/** A query with a shortcut, taken when `test` gives true. Both must give the same rows then. */
export interface Choice {
  test: Sql;
  shortcut: Sql;
  otherwise: Sql;
}

/**
 * A named query. Its id is a hash of its SQL, which holds the ids of what it reads, so equal ids mean equal rows.
 * - `view`: inlined where it is read.
 * - `table`: computed once for a run.
 * - `stored`: kept in the store, and not computed again by later runs.
 * - `given`: already in the store.
 */
export type Step = { id: string } & ({ kind: 'view' | 'table' | 'stored'; query: Sql | Choice } | { kind: 'given' });

/** Reads as a table name in SQL. */
export interface Table extends Sql {
  readonly step: Step;
}

export const stepName = ({ id }: Step): Sql => identifier(`t${id}`);

const reference = (step: Step): Table => ({ text: stepName(step).text, needs: [step], step });

function define(kind: 'view' | 'table' | 'stored', query: Sql | Choice): Table {
  const texts = 'test' in query ? [query.test, query.shortcut, query.otherwise].map(({ text }) => text) : [query.text];
  return reference({ id: contentId(kind, ...texts), kind, query });
}

export const view = (query: Sql | Choice): Table => define('view', query);
export const table = (query: Sql | Choice): Table => define('table', query);
export const stored = (query: Sql | Choice): Table => define('stored', query);
export const given = (id: string): Table => reference({ id, kind: 'given' });

/** The same rows, without keeping them: a reader then pays only for the columns that it uses. */
export const asView = (rows: Table): Table => (rows.step.kind === 'given' ? rows : view(rows.step.query));
