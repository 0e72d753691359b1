import { rm } from 'node:fs/promises';
import { sideBySide } from '../model/side-by-side';
import { type Choice, literal, type QueryStep, type Sql, type Step, sql } from '../sql/sql';
import { stepName } from '../sql/step';
import type { Connections } from './connections';
import type { Store } from './store';
import { tableKey } from './store';

// Giving up early on dictionaries and leaving out Bloom filters saves a quarter of the time to write a table.
// A row group is held in memory whole, to write it and to read it.
export const PARQUET = sql`FORMAT parquet, DICTIONARY_SIZE_LIMIT 2000, WRITE_BLOOM_FILTER false, ROW_GROUP_SIZE_BYTES '32MB'`;

const SHORTEST_GROUP = 2_048;
/** Threads share a table out by row groups, and DuckDB's own are four times as long. */
const USUAL_GROUP = 30_720;

/** Each column has buffers of its own, so a wide table gets short row groups. */
const rowGroupSize = (width: number, most: number): number =>
  Math.min(Math.max(Math.floor(2_000_000 / width), SHORTEST_GROUP), most);

/** A path as DuckDB's readers take it: they would expand `*`, `?` and `[` as a pattern. */
export const readablePath = (path: string): Sql => literal(path.replace(/[*?[]/g, '[$&]'));

/** Runs SQL on DuckDB, first making the steps that it needs, each once. */
export class Session {
  private readonly made = new Map<string, Promise<void>>();
  /** The `stored` steps that it has read or written. */
  readonly storedIds = new Set<string>();
  private readonly releases: (() => Promise<void>)[] = [];
  private readonly verdicts = new Map<string, Promise<boolean>>();
  /** Runs a shared step on a cluster, and gives a query for its rows. */
  delegate?: (step: QueryStep) => Promise<Sql>;

  constructor(
    private readonly connections: Connections,
    readonly store: Store,
    /** False for a dry run, whose `stored` steps vanish with the session. */
    private readonly keepsTables: boolean,
    private readonly makeRoomFor: (width: number) => Promise<void>,
  ) {}

  /** Does the work side by side, where that is allowed. A cluster is handed one step at a time. */
  each<Item, Result>(items: readonly Item[], work: (item: Item, index: number) => Promise<Result>): Promise<Result[]> {
    return sideBySide(items, this.delegate ? 1 : this.connections.most, work);
  }

  async run(statement: Sql): Promise<void> {
    await this.prepare(statement);
    await this.connections.use((connection) => connection.run(statement.text));
  }

  /** Rows as plain objects. Counts come back as numbers. */
  async rows<Row>(query: Sql): Promise<Row[]> {
    await this.prepare(query);
    const result = await this.connections.use((connection) => connection.runAndReadAll(query.text));
    return result
      .getRowObjectsJS()
      .map((row) =>
        Object.fromEntries(
          Object.entries(row).map(([name, cell]) => [name, typeof cell === 'bigint' ? Number(cell) : cell]),
        ),
      ) as Row[];
  }

  async row<Row>(query: Sql): Promise<Row> {
    const [row] = await this.rows<Row>(query);
    if (row === undefined) throw new Error('A query that must give a row gave none');
    return row;
  }

  async value<Value>(query: Sql): Promise<Value> {
    return Object.values(await this.row<Record<string, Value>>(query))[0] as Value;
  }

  /** Writes Parquet, and gives the number of rows. */
  async writeFile(
    path: string,
    query: Sql,
    { width = 1, compresses = true, version = 'V1', mostPerGroup = USUAL_GROUP } = {},
  ): Promise<number> {
    await this.makeRoomFor(width);
    return this.value(
      sql`COPY (${query}) TO ${literal(path)} (${PARQUET}, ROW_GROUP_SIZE ${rowGroupSize(width, mostPerGroup)}, PARQUET_VERSION ${literal(version)}, COMPRESSION ${literal(compresses ? 'snappy' : 'uncompressed')})`,
    );
  }

  async writeTable(id: string, query: Sql, options?: Parameters<Session['writeFile']>[2]): Promise<void> {
    const path = this.store.scratchPath();
    try {
      await this.writeFile(path, query, options);
      await this.store.keep(path, tableKey(id));
    } finally {
      await rm(path, { force: true });
    }
  }

  /** Where a stored file can be read for as long as the session lasts. */
  async pathOf(key: string): Promise<string> {
    const { path, release } = await this.store.borrow(key);
    this.releases.push(release);
    return path;
  }

  async close(): Promise<void> {
    await this.connections.close().finally(() => Promise.all(this.releases.map((release) => release())));
  }

  async prepare({ needs }: Sql): Promise<void> {
    await this.each(needs, (step) => this.made.getOrInsertComputed(stepName(step).text, () => this.make(step)));
  }

  private async make(step: Step): Promise<void> {
    const name = stepName(step);
    await this.makeRoomFor(step.width ?? 0);
    if (step.kind === 'stored') this.storedIds.add(step.id);
    if (step.kind !== 'given' && !(step.kind === 'stored' && (await this.store.has(tableKey(step.id))))) {
      const query = await ((step.isShared && this.delegate?.(step)) || this.choose(step.query));
      if (step.kind === 'view') return this.defineView(name, query);
      if (step.kind === 'table' || !this.keepsTables) return this.run(sql`CREATE TABLE ${name} AS ${query}`);
      await this.writeTable(step.id, query, { width: step.width });
    }
    const rowNumbers = literal(step.kind === 'given');
    const path = readablePath(await this.pathOf(tableKey(step.id)));
    await this.defineView(
      name,
      sql`FROM read_parquet(${path}, file_row_number = ${rowNumbers}, hive_partitioning = false)`,
    );
  }

  /** Binding it now would bind all that it reads, again for each view in a chain. */
  private defineView(name: Sql, query: Sql): Promise<void> {
    return this.run(sql`CREATE VIEW ${name} WITH (defer_binding) AS ${query}`);
  }

  async choose(query: Sql | Choice): Promise<Sql> {
    if (!('test' in query)) return query;
    const verdict = await this.verdicts.getOrInsertComputed(query.test.text, () => this.value<boolean>(query.test));
    return verdict ? query.shortcut : query.otherwise;
  }
}
