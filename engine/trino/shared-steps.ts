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
  /** The names of other entries. */
  reads: string[];
  /** Once all that it reads is inlined: one for each table that it scans, and for each 20,000 characters. */
  weight: number;
}

interface Written extends Relation {
  keys: string[];
  rows: number;
}

/** Trino inlines a view wherever it is read, and refuses over 150 stages or a million characters. So heavy ones are written down. */
const [HEAVIEST_VIEW, HEAVIEST_QUERY, CHARACTERS_A_WEIGHT] = [12, 40, 20_000];
const ATTEMPTS = 3;

function withClause(relations: Iterable<Relation>, queryOf: (relation: Relation) => Sql, query: Sql): Sql {
  const entries = [...relations].map((relation) => sql`${relation.name} AS (${queryOf(relation)})`);
  return entries.length ? sql`WITH ${join(entries)} SELECT * FROM (${query})` : query;
}

const otherBucket = (): Refusal =>
  new Refusal(
    'Trino and Mapwright do not see the same files. Give both the same bucket, on the same server.',
    'unavailable',
  );

export class SharedSteps {
  private readonly relations = new Map<string, Relation>();
  private sharesBucket = false;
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
      throw otherBucket();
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
    return step.kind === 'table' || relation.weight > HEAVIEST_VIEW ? this.written(relation) : relation;
  }

  private async inlined(step: QueryStep): Promise<Relation> {
    const query = await this.session.choose(step.query);
    const reads = new Map<string, Relation>();
    for (const need of query.needs) reads.set(stepName(need).text, await this.relationOf(need));
    const weight = (): number =>
      query.text.length / CHARACTERS_A_WEIGHT +
      sum([...reads].map(([name, read]) => read.weight * (query.text.split(name).length - 1)));
    for (const [name, read] of [...reads].sort(([, a], [, b]) => b.weight - a.weight))
      if (read.weight > 1 && weight() > HEAVIEST_QUERY) reads.set(name, await this.written(read));

    const { text } = withClause(reads.values(), ({ columns }) => noRowsOf(columns), query);
    const columns = columnsOf(await this.session.rows<Described>({ text: `DESCRIBE ${text}`, needs: [] }));
    const typed = eachColumn(columns, ({ name, type }) => sql`CAST(${name} AS ${type}) AS ${name}`);
    return this.remember({
      name: stepName(step),
      columns,
      query: sql`SELECT ${typed} FROM (${query})`,
      reads: [...reads.keys()],
      weight: weight(),
    });
  }

  /** Each after all that it reads. */
  private inOrder(names: readonly string[], found = new Set<Relation>()): Set<Relation> {
    for (const relation of names.map((name) => this.relations.get(name) as Relation))
      if (!found.has(relation)) this.inOrder(relation.reads, found).add(relation);
    return found;
  }

  private async written(relation: Relation, attempt = 1): Promise<Written> {
    if ('keys' in relation) return relation as Written;
    const table = await this.newTable();
    const slots = eachColumn(relation.columns, (_, slot) => slot);
    const statement = sql`CREATE TABLE ${table.name} (${slots}) WITH (format = 'PARQUET', external_location = ${table.location})
      AS ${withClause(this.inOrder(relation.reads), ({ query }) => query, relation.query)}`;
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
        // Trino takes a folder that it cannot see for an empty table, and what follows from that would be stored.
        this.sharesBucket ||= (await exchange.run(sql`SELECT count(*) FROM ${table.name}`)).rows[0]?.[0] === count;
        if (!this.sharesBucket) throw otherBucket();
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
  return { name, columns, query, reads: [], weight: Math.min(rows, 1) };
}
