// Where one load and Trino leave tables for each other: a folder in the bucket, and a schema that names its contents.
import { inChunks } from '../model/collections';
import { isRefusal, Refusal } from '../model/refusal';
import { Bucket } from '../run/bucket';
import { identifier, literal, type Sql, sql } from '../sql/sql';
import { contentId } from '../sql/step';
import { type Answer, runOnTrino } from './client';

export interface ExchangeOptions {
  trinoUrl: string;
  /** The store's. */
  bucket: string;
  /** A UUID, which tells this load from the store's others. Empty for all of them. */
  run: string;
}

export interface ExchangeTable {
  name: Sql;
  folder: string;
  location: Sql;
}

export class Exchange {
  private readonly bucket: Bucket;
  private readonly schema: string;
  private readonly folder: string;
  private readonly keys = new Set<string>();
  private tableCount = 0;

  constructor(private readonly options: ExchangeOptions) {
    this.bucket = new Bucket(options.bucket);
    this.schema = `mapwright_${contentId(options.bucket).slice(0, 12)}_${options.run.replaceAll('-', '')}`;
    this.folder = `exchange/${options.run}`;
  }

  run({ text }: Sql, onProgress?: (percent: number) => void): Promise<Answer> {
    return runOnTrino(this.options.trinoUrl, this.schema, text, onProgress);
  }

  /** A store has one load at a time, so what others left there is from workers that died. */
  async open(): Promise<void> {
    await new Exchange({ ...this.options, run: '' }).clear();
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

  /** Stops its queries, and removes its tables. What a cluster that is away keeps, the next load removes. */
  async clear(): Promise<void> {
    await this.clearCluster().catch((error) => isRefusal(error) || Promise.reject(error));
    for (const some of inChunks(await this.bucket.list(this.folder), 16))
      await Promise.all(some.map(({ key }) => this.bucket.remove(key)));
  }

  private async clearCluster(): Promise<void> {
    const run = async ({ text }: Sql): Promise<string[]> =>
      (await runOnTrino(this.options.trinoUrl, 'mapwright', text)).rows.map(([cell]) => String(cell));
    const schemas = await run(sql`SHOW SCHEMAS LIKE ${literal(`${this.schema}%`)}`);
    for (const schema of schemas) {
      const running = await run(
        sql`SELECT query_id FROM system.runtime.queries WHERE source = ${literal(schema)} AND state NOT IN ('FINISHED', 'FAILED')`,
      );
      // It may end by itself meanwhile.
      await Promise.allSettled(
        running.map((id) => run(sql`CALL system.runtime.kill_query(query_id => ${literal(id)})`)),
      );
      await run(sql`DROP SCHEMA ${identifier(schema)} CASCADE`);
    }
  }
}
