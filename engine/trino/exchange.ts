// Where one load and Trino leave tables for each other: a folder in the bucket, and a schema that names its contents.
import { inChunks } from '../model/collections';
import { isRefusal, Refusal } from '../model/refusal';
import { Bucket } from '../run/bucket';
import { identifier, literal, type Sql, sql, trinoTextOf } from '../sql/sql';
import { contentId } from '../sql/step';
import { type Answer, Trino } from './client';

export interface ExchangeOptions {
  trinoUrl: string;
  /** The store's. */
  bucket: string;
  /** A UUID, which tells this load from the store's others. */
  run: string;
}

export interface ExchangeTable {
  name: Sql;
  folder: string;
  location: Sql;
}

const FOLDER = 'exchange/';

export class Exchange {
  private readonly bucket: Bucket;
  private readonly trino: Trino;
  /** Of all the store's schemas. */
  private readonly prefix: string;
  private readonly schema: string;
  private readonly folder: string;
  private readonly keys = new Set<string>();
  private tableCount = 0;

  /** `onQuery` is told what `clear` needs to stop a statement. */
  constructor(
    { trinoUrl, bucket, run }: ExchangeOptions,
    private readonly onQuery?: (nextUri: string) => void,
  ) {
    this.bucket = new Bucket(bucket);
    this.trino = new Trino(trinoUrl);
    this.prefix = `mapwright_${contentId(bucket).slice(0, 12)}_`;
    this.schema = this.prefix + run.replaceAll('-', '');
    this.folder = FOLDER + run;
  }

  run(statement: Sql, onPercent?: (percent: number) => void): Promise<Answer> {
    return this.trino.run(trinoTextOf(statement) as string, ({ nextUri, percent }) => {
      this.onQuery?.(nextUri);
      onPercent?.(percent);
    });
  }

  /** A store has one load at a time, so what is there already was left by a worker that died, or a cluster that was away. */
  async open(): Promise<void> {
    const { rows } = await this.run(sql`SHOW SCHEMAS LIKE ${literal(`${this.prefix}%`)}`);
    for (const [schema] of rows) await this.drop(String(schema));
    await this.empty(FOLDER);
    await this.run(sql`CREATE SCHEMA ${identifier(this.schema)}`);
  }

  newTable(): ExchangeTable {
    const name = `t${++this.tableCount}`;
    const folder = `${this.folder}/${name}/`;
    return {
      name: sql`${identifier(this.schema)}.${identifier(name)}`,
      folder,
      location: literal(this.bucket.urlOf(folder)),
    };
  }

  async put({ folder }: ExchangeTable, path: string): Promise<void> {
    const key = `${folder}rows.parquet`;
    await this.bucket.write(key, path);
    this.keys.add(key);
  }

  /** Trino takes a missing file for no rows, so this also makes sure that all it has read is still there. */
  async filesOf({ folder }: ExchangeTable): Promise<string[]> {
    const present = new Set((await this.bucket.list(this.folder)).map(({ key }) => key));
    if (!this.keys.isSubsetOf(present))
      throw new Refusal('Files that this load had left for Trino were removed. Load again.', 'unavailable');
    // Hive's rule: these are no part of a table.
    const own = [...present].filter((key) => key.startsWith(folder) && /^[^._]/.test(key.slice(folder.length)));
    for (const key of own) this.keys.add(key);
    return own;
  }

  /** Stops the last statement, and removes the load's tables. What cannot be reached now is left to the next load. */
  async clear(lastQuery?: string): Promise<void> {
    const unlessAway = (error: unknown): unknown => isRefusal(error) || Promise.reject(error);
    await (lastQuery ? this.trino.cancel(lastQuery) : Promise.resolve())
      .then(() => this.drop(this.schema))
      .catch(unlessAway);
    await this.empty(this.folder).catch(unlessAway);
  }

  private async drop(schema: string): Promise<void> {
    await this.run(sql`DROP SCHEMA IF EXISTS ${identifier(schema)} CASCADE`);
  }

  private async empty(folder: string): Promise<void> {
    for (const some of inChunks(await this.bucket.list(folder), 16))
      await Promise.all(some.map(({ key }) => this.bucket.remove(key)));
  }
}
