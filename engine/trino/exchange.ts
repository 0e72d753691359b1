// Where one load and Trino leave tables for each other: a folder in the bucket, and a schema that names its contents.
import { isRefusal, Refusal } from '../model/refusal';
import { Bucket } from '../run/bucket';
import { identifier, literal, type Sql, sql, trinoTextOf } from '../sql/sql';
import { contentId } from '../sql/step';
import { type Answer, Trino } from './client';

export interface ExchangeOptions {
  trinoUrl: string;
  /** The store's. */
  bucket: string;
  /** A UUID of version 7, so that the store's earlier loads have lower ones. */
  run: string;
}

export interface ExchangeTable {
  name: Sql;
  folder: string;
  location: Sql;
}

const FOLDER = 'exchange/';
/** A busy cluster may queue even a DROP, and a load that has ended should not wait for that. */
const CLEARING_MS = 20_000;

export class Exchange {
  private readonly bucket: Bucket;
  private trino: Trino;
  private readonly trinoUrl: string;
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
    this.trinoUrl = trinoUrl;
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

  /** A store has one load at a time, so what earlier ones have there was left by a dead worker, or a cluster that was away. */
  async open(): Promise<void> {
    for (const schema of await this.texts(sql`SHOW SCHEMAS LIKE ${literal(`${this.prefix}%`)}`)) {
      if (schema >= this.schema) continue;
      const running = await this.texts(sql`SELECT query_id FROM system.runtime.queries
        WHERE state NOT IN ('FINISHED', 'FAILED') AND starts_with(query, ${literal(`CREATE TABLE "${schema}"`)})`);
      // One may end by itself meanwhile.
      await Promise.allSettled(
        running.map((id) => this.run(sql`CALL system.runtime.kill_query(query_id => ${literal(id)})`)),
      );
      await this.drop(schema);
    }
    await this.bucket.remove((await this.keysIn(FOLDER)).filter((key) => key < this.folder));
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
    const present = new Set(await this.keysIn(this.folder));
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
    this.trino = new Trino(this.trinoUrl, AbortSignal.timeout(CLEARING_MS));
    await (lastQuery ? this.trino.cancel(lastQuery) : Promise.resolve())
      .then(() => this.drop(this.schema))
      .catch(unlessAway);
    await this.keysIn(this.folder)
      .then((keys) => this.bucket.remove(keys))
      .then(() => this.bucket.abortWrites(this.folder))
      .catch(unlessAway);
  }

  private async keysIn(folder: string): Promise<string[]> {
    return (await this.bucket.list(folder)).map(({ key }) => key);
  }

  private async texts(query: Sql): Promise<string[]> {
    return (await this.run(query)).rows.map(([cell]) => String(cell));
  }

  private async drop(schema: string): Promise<void> {
    await this.run(sql`DROP SCHEMA IF EXISTS ${identifier(schema)} CASCADE`);
  }
}
