// Runs a plan's shared steps on Trino. DuckDB still says what columns and types each has, so the two cannot differ in those.
import { rm } from 'node:fs/promises';
import { sum } from '../model/collections';
import { Refusal } from '../model/refusal';
import { readablePath, type Session } from '../run/session';
import { join, type QueryStep, type Sql, type Step, sql } from '../sql/sql';
import { reference, stepName } from '../sql/step';
import { LostNode } from './client';
import { type Column, columnsOf, crossing, type Described, eachColumn, noRowsOf } from './columns';
import type { Exchange } from './exchange';

/** A step as Trino reads it: an entry of a WITH clause. */
interface Relation {
  name: Sql;
  columns: Column[];
  query: Sql;
  reads: Relation[];
  /** How many tables it scans once all that it reads is inlined. */
  scans: number;
}

interface Written extends Relation {
  keys: string[];
  rows: number;
}

/** Trino inlines a view wherever it is read, and refuses a plan of over 150 stages. A larger view is written down. */
const MOST_SCANS = 12;
const ATTEMPTS = 3;

function withClause(relations: Iterable<Relation>, queryOf: (relation: Relation) => Sql, query: Sql): Sql {
  const entries = [...relations].map((relation) => sql`${relation.name} AS (${queryOf(relation)})`);
  return entries.length ? sql`WITH ${join(entries)} SELECT * FROM (${query})` : query;
}

/** Each after all that it reads. */
function inOrder(relations: readonly Relation[], found = new Set<Relation>()): Set<Relation> {
  for (const relation of relations) if (!found.has(relation)) inOrder(relation.reads, found).add(relation);
  return found;
}

export class SharedSteps {
  private readonly relations = new Map<string, Relation>();
  private opened?: Promise<void>;

  constructor(
    private readonly session: Session,
    private readonly exchange: Exchange,
    private readonly onProgress: (note: string) => void,
  ) {}

  /** Runs the step, and gives a DuckDB query for its rows. */
  readonly rowsOf = async (step: QueryStep): Promise<Sql> => {
    const { columns, keys, rows } = await this.written(
      this.relations.get(stepName(step).text) ?? (await this.inlined(step)),
    );
    if (rows === 0) return noRowsOf(columns);
    const paths: Sql[] = [];
    for (const key of keys) paths.push(readablePath(await this.session.pathOf(key)));
    const files = sql`read_parquet([${join(paths)}], hive_partitioning = false)`;
    if (paths.length === 0 || (await this.session.value<number>(sql`SELECT count(*) FROM ${files}`)) !== rows)
      throw new Refusal('The bucket lacks rows that Trino wrote. Do both use the same one?', 'unavailable');
    const read = ({ name, type, fromTrino }: Column, slot: Sql): Sql =>
      sql`CAST(${crossing(slot, fromTrino)} AS ${type}) AS ${name}`;
    return sql`SELECT ${eachColumn(columns, read)} FROM ${files}`;
  };

  private async relationOf(step: Step): Promise<Relation> {
    const { text: name } = stepName(step);
    // The store may have it already, and is to have it for later loads.
    if (step.kind === 'stored') await this.session.prepare(reference(step));
    const known = this.relations.get(name);
    if (known) return known;
    if (step.kind === 'given' || step.kind === 'stored' || !step.isShared) return this.sent(step);
    const relation = await this.inlined(step);
    return step.kind === 'table' || relation.scans > MOST_SCANS ? this.written(relation) : relation;
  }

  private async inlined(step: QueryStep): Promise<Relation> {
    const query = await this.session.choose(step.query);
    const reads: Relation[] = [];
    for (const need of query.needs) reads.push(await this.relationOf(need));
    const { text } = withClause(new Set(reads), ({ columns }) => noRowsOf(columns), query);
    const columns = columnsOf(await this.session.rows<Described>({ text: `DESCRIBE ${text}`, needs: [] }));
    const typed = eachColumn(columns, ({ name, type }) => sql`CAST(${name} AS ${type}) AS ${name}`);
    return this.remember({
      name: stepName(step),
      columns,
      query: sql`SELECT ${typed} FROM (${query})`,
      reads,
      scans: sum([...new Set(reads)].map(({ name, scans }) => scans * (query.text.split(name.text).length - 1))),
    });
  }

  private async written(relation: Relation, attempt = 1): Promise<Written> {
    if ('keys' in relation) return relation as Written;
    const table = await this.newTable();
    const slots = eachColumn(relation.columns, (_, slot) => slot);
    const statement = sql`CREATE TABLE ${table.name} (${slots}) WITH (format = 'PARQUET', external_location = ${table.location})
      AS ${withClause(inOrder(relation.reads), ({ query }) => query, relation.query)}`;
    try {
      const again = attempt > 1 ? ' again, after it lost a node' : '';
      const { written } = await this.exchange.run(statement, (percent) =>
        this.onProgress(`on Trino${again}: ${percent}% of a query`),
      );
      return this.remember({
        ...asTable(relation, table.name, written),
        keys: await this.exchange.filesOf(table),
        rows: written,
      });
    } catch (error) {
      if (error instanceof LostNode && attempt < ATTEMPTS) return this.written(relation, attempt + 1);
      throw error;
    }
  }

  /** Hands Trino a step that DuckDB runs. */
  private async sent(step: Step): Promise<Relation> {
    const { session, exchange } = this;
    const [rows, path, table] = [reference(step), session.store.scratchPath(), await this.newTable()];
    const columns = columnsOf(await session.rows<Described>(sql`DESCRIBE ${rows}`));
    const selected = eachColumn(columns, ({ name, toTrino }, slot) => sql`${crossing(name, toTrino)} AS ${slot}`);
    this.onProgress('sending rows to Trino');
    try {
      const count = await session.writeFile(path, sql`SELECT ${selected} FROM ${rows}`, { width: columns.length });
      if (count > 0) {
        await exchange.put(table, path);
        await exchange.run(
          sql`CREATE TABLE ${table.name} (${eachColumn(columns, ({ type }, slot) => sql`${slot} ${type}`)})
            WITH (format = 'PARQUET', external_location = ${table.location})`,
        );
      }
      return this.remember(asTable({ name: stepName(step), columns }, table.name, count));
    } finally {
      await rm(path, { force: true });
    }
  }

  /** A load that finds all its tables in the store never calls on the cluster. */
  private async newTable(): Promise<ReturnType<Exchange['newTable']>> {
    this.opened ??= this.exchange.open();
    await this.opened;
    return this.exchange.newTable();
  }

  private remember<Known extends Relation>(relation: Known): Known {
    this.relations.set(relation.name.text, relation);
    return relation;
  }
}

/** Trino plans away what reads an empty one. */
function asTable({ name, columns }: Pick<Relation, 'name' | 'columns'>, table: Sql, rows: number): Relation {
  const renamed = eachColumn(columns, (column, slot) => sql`${slot} AS ${column.name}`);
  const query = rows ? sql`SELECT ${renamed} FROM ${table}` : noRowsOf(columns);
  return { name, columns, query, reads: [], scans: Math.min(rows, 1) };
}
