/** SQL text that is safe by construction, with the steps that must exist before it runs. */
export interface Sql {
  /** As DuckDB spells it. */
  readonly text: string;
  /** Trino's spelling where that differs, and null where only DuckDB can run it. */
  readonly trino?: string | null;
  readonly needs: readonly Step[];
}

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
 *
 * A step `isShared` when it comes after one that `handsOver`, and Trino can spell it. A cluster runs just those.
 */
export type Step = { id: string; width?: number; isShared?: boolean; handsOver?: boolean } & (
  | { kind: 'view' | 'table' | 'stored'; query: Sql | Choice }
  | { kind: 'given' }
);

export type QueryStep = Exclude<Step, { kind: 'given' }>;

function wholeNumber(value: number): Sql {
  if (!Number.isSafeInteger(value)) throw new Error(`${value} cannot be written into SQL`);
  return { text: String(value), needs: [] };
}

/** Strings are not accepted as parts: they go through `literal` or `identifier`. */
export function sql(strings: TemplateStringsArray, ...parts: (Sql | number)[]): Sql {
  const fragments = parts.map((part) => (typeof part === 'number' ? wholeNumber(part) : part));
  return composed(fragments, (texts) => strings.reduce((text, string, index) => text + texts[index - 1] + string));
}

export const trinoTextOf = ({ text, trino = text }: Sql): string | null => trino;

function composed(fragments: readonly Sql[], compose: (texts: (string | null)[]) => string): Sql {
  const text = compose(fragments.map((fragment) => fragment.text));
  const needs = [...new Set(fragments.flatMap((fragment) => fragment.needs))];
  if (fragments.every(({ trino }) => trino === undefined)) return { text, needs };
  const spellings = fragments.map(trinoTextOf);
  return { text, needs, trino: spellings.includes(null) ? null : compose(spellings) };
}

export const join = (fragments: readonly Sql[], separator: Sql = sql`, `): Sql =>
  composed(fragments, (texts) => texts.join(separator.text));

/** One meaning, which the two engines spell differently. */
export const spelled = (duckDb: Sql, trino: Sql): Sql => ({ ...duckDb, trino: trinoTextOf(trino) });

/** Keeps any step that holds it on DuckDB. */
export const duckDbOnly = (fragment: Sql): Sql => ({ ...fragment, trino: null });

export function identifier(name: string): Sql {
  if (!name || name.includes('\0')) throw new Error('An SQL name cannot be empty or hold a NUL');
  const text = `"${name.replaceAll('"', '""')}"`;
  // Trino folds case in ways of its own: it cannot find `İl`, and takes `sıra` for `sira`.
  const inAscii = text.replace(/[^ -~]|%/g, (char) => `%${char.charCodeAt(0)};`);
  return inAscii === text ? { text, needs: [] } : { text, trino: inAscii, needs: [] };
}

export function literal(value: string | boolean | null): Sql {
  if (typeof value !== 'string') return { text: String(value).toUpperCase(), needs: [] };
  // A NUL would end the statement where it crosses into C.
  const pieces = value.split('\0').map((piece) => `'${piece.replaceAll("'", "''")}'`);
  return { text: pieces.length > 1 ? `(${pieces.join(' || chr(0) || ')})` : `${pieces[0]}`, needs: [] };
}

export const literals = (values: readonly string[]): Sql => join(values.map(literal));

/** On Trino a time is a count of microseconds, so that no setting of its catalog can shift or round it. */
export function timestamp(isoTime: string): Sql {
  const written = isoTime.replace('T', ' ').replace('Z', '').replace(/^\+0*/, '');
  const micros = Temporal.Instant.from(isoTime).epochNanoseconds / 1000n;
  return spelled(sql`TIMESTAMP ${literal(written)}`, sql`BIGINT ${literal(String(micros))}`);
}

/** Column names such as `k0`, `k1`. */
export const numbered = (prefix: string, count: number): Sql[] =>
  Array.from({ length: count }, (_, index) => identifier(`${prefix}${index}`));

export const aliased = (values: readonly Sql[], prefix: string): Sql[] =>
  values.map((value, index) => sql`${value} AS ${identifier(`${prefix}${index}`)}`);

export const NOTHING = sql``;
export const NULL = literal(null);
export const TRUE = literal(true);
export const FALSE = literal(false);

/** `all` and `any` fold constants, so that a planner can tell by identity that a test is not needed. */
export function all(tests: readonly Sql[]): Sql {
  const open = tests.filter((test) => test !== TRUE);
  if (open.includes(FALSE)) return FALSE;
  return open.length ? sql`(${join(open, sql` AND `)})` : TRUE;
}

export function any(tests: readonly Sql[]): Sql {
  const open = tests.filter((test) => test !== FALSE);
  if (open.includes(TRUE)) return TRUE;
  return open.length ? sql`(${join(open, sql` OR `)})` : FALSE;
}

export function not(test: Sql): Sql {
  if (test === TRUE) return FALSE;
  return test === FALSE ? TRUE : sql`(NOT ${test})`;
}

export const known = (value: Sql): Sql => sql`(${value} IS NOT NULL)`;

export const unknown = (value: Sql): Sql => sql`(${value} IS NULL)`;

export const onlyIf = (test: Sql, value: Sql): Sql =>
  test === TRUE ? value : sql`CASE WHEN ${test} THEN ${value} END`;

export const equalPairs = (left: readonly Sql[], right: readonly Sql[]): Sql =>
  all(left.map((value, index) => sql`${value} = ${right[index] ?? NULL}`));

export const qualified = (alias: Sql, columns: readonly Sql[]): Sql[] =>
  columns.map((column) => sql`${alias}.${column}`);

/** Whether `rows`, which have `k0…`, have the key. */
export function isAmong(key: readonly Sql[], rows: Sql): Sql {
  const theirs = aliased(numbered('k', key.length), 'among');
  return sql`EXISTS (SELECT 1 FROM (SELECT ${join(theirs)} FROM ${rows}) WHERE ${equalPairs(numbered('among', key.length), key)})`;
}
