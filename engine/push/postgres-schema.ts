// One schema of a PostgreSQL database, inside the push's transaction.
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import { copyTo } from '../export/files';
import { Refusal } from '../model/refusal';
import { quoted } from '../model/wording';
import { postgresRefusal } from '../network/postgres-client';
import type { Session } from '../run/session';
import { join, type Sql, sql } from '../sql/sql';
import { copyCell, fitted, type PostgresColumn, type PostgresTable } from './postgres-tables';

/** Lists the tables that a push has created. Being in the same transaction, it is never out of step with them. */
const LEDGER = '_mapwright';

type Column = Pick<PostgresColumn, 'name' | 'type'>;

export interface Delivered {
  name: string;
  owner: string;
  tableId: string;
  isVault: boolean;
  rows: number;
  columns: readonly Column[];
}

const quote = pg.escapeIdentifier;
const namesIn = (columns: readonly Column[], alias = ''): string =>
  columns.map(({ name }) => alias + quote(name)).join(', ');
const declared = ({ name, type }: Column): string => `${quote(name)} ${type}`;
const viewOf = (table: string): string => fitted(`v_${table}`);

const isSameColumn = (a: Column, b?: Column): boolean => a.name === b?.name && a.type === b.type;

export const areSameColumns = (a: readonly Column[], b: readonly Column[]): boolean =>
  a.length === b.length && a.every((column, index) => isSameColumn(column, b[index]));

export class PostgresSchema {
  constructor(
    private readonly client: pg.Client,
    private readonly session: Session,
    private readonly schema: string,
  ) {}

  query<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<pg.QueryResult<Row>> {
    return this.client.query<Row>(text, values).catch((error) => Promise.reject(postgresRefusal(error)));
  }

  /** Gives the tables that are there, by name, with the ledger's entry for those that are ours. */
  async open(owner: string): Promise<Map<string, Delivered | undefined>> {
    await this.query('SELECT pg_advisory_xact_lock(hashtext($1))', [`mapwright ${this.schema}`]);
    // IF NOT EXISTS would need the right to create one, even where it exists.
    const {
      rows: [namespace],
    } = await this.query('SELECT oid FROM pg_namespace WHERE nspname = $1', [this.schema]);
    if (!namespace) await this.query(`CREATE SCHEMA ${quote(this.schema)}`);
    await this.query(
      `CREATE TABLE IF NOT EXISTS ${this.nameOf(LEDGER)} (name text PRIMARY KEY, version integer, pushed_at timestamptz, entry jsonb)`,
    );
    const ledger = (await this.query<{ entry: Delivered }>(`SELECT entry FROM ${this.nameOf(LEDGER)}`)).rows.map(
      ({ entry }) => entry,
    );
    if (ledger.some((entry) => entry.owner !== owner))
      throw new Refusal(`The schema ${quoted(this.schema)} holds another workspace’s data. Choose another schema.`);
    const { rows } = await this.query<{ relname: string }>('SELECT relname FROM pg_class WHERE relnamespace = $1', [
      namespace?.oid ?? 0,
    ]);
    return new Map(rows.map(({ relname }) => [relname, ledger.find(({ name }) => name === relname)]));
  }

  async count(table: string): Promise<number> {
    return Number((await this.query(`SELECT count(*) FROM ${this.nameOf(table)}`)).rows[0]?.count);
  }

  async create(table: PostgresTable, rows: Sql): Promise<number> {
    const name = this.nameOf(table.name);
    await this.query(`CREATE TABLE ${name} (${table.columns.map(declared).join(', ')})`);
    const written = await this.insert(table, rows);
    if (table.vaultKind === 'hub' || table.vaultKind === 'link')
      await this.query(`ALTER TABLE ${name} ADD PRIMARY KEY (hk)`);
    if (hasView(table)) await this.query(`CREATE INDEX ON ${name} (hk, load_dts)`);
    await this.createView(table, 'CREATE');
    return written;
  }

  /** Empties it and gives it the new columns. It is not dropped, so that others' views, indexes and grants stay. */
  async reshape(table: PostgresTable, { columns }: Delivered): Promise<number> {
    const removed = (await this.query(`DELETE FROM ${this.nameOf(table.name)}`)).rowCount ?? 0;
    const lacking = (these: readonly Column[], those: readonly Column[]): readonly Column[] =>
      these.filter((one) => !those.some((other) => isSameColumn(one, other)));
    const changes = [
      ...lacking(columns, table.columns).map(({ name }) => `DROP COLUMN ${quote(name)}`),
      ...lacking(table.columns, columns).map((column) => `ADD COLUMN ${declared(column)}`),
    ];
    // A view cannot be replaced by one that has its columns in another order.
    if (hasView(table) && !areSameColumns(columns, table.columns)) await this.dropView(table.name);
    if (changes.length) await this.query(`ALTER TABLE ${this.nameOf(table.name)} ${changes.join(', ')}`);
    await this.createView(table, 'CREATE OR REPLACE');
    return removed;
  }

  async drop(table: string): Promise<void> {
    if (/^(?:sat|eff)_/.test(table)) await this.dropView(table);
    await this.query(`DROP TABLE ${this.nameOf(table)}`);
  }

  insert({ name, columns }: PostgresTable, rows: Sql): Promise<number> {
    return this.copy(this.nameOf(name), columns, rows);
  }

  /** Deletes the rows that have the keys of `gone`. */
  async delete({ name, key }: PostgresTable, gone: Sql): Promise<number> {
    await this.query(`CREATE TEMP TABLE gone (${key.map(declared).join(', ')})`);
    await this.copy('pg_temp.gone', key, gone);
    await this.query('ANALYZE pg_temp.gone');
    const { rowCount } = await this.query(
      `DELETE FROM ${this.nameOf(name)} t USING pg_temp.gone g WHERE (${namesIn(key, 't.')}) = (${namesIn(key, 'g.')})`,
    );
    await this.query('DROP TABLE pg_temp.gone');
    return rowCount ?? 0;
  }

  async record(entries: readonly Delivered[], version: number): Promise<void> {
    await this.query(`DELETE FROM ${this.nameOf(LEDGER)}`);
    await this.query(
      `INSERT INTO ${this.nameOf(LEDGER)} SELECT entry ->> 'name', $1, now(), entry FROM jsonb_array_elements($2) AS entry`,
      [version, JSON.stringify(entries)],
    );
  }

  private nameOf(table: string): string {
    return `${quote(this.schema)}.${quote(table)}`;
  }

  private async createView(table: PostgresTable, verb: 'CREATE' | 'CREATE OR REPLACE'): Promise<void> {
    if (!hasView(table)) return;
    await this.query(`${verb} VIEW ${this.nameOf(viewOf(table.name))} AS SELECT ${namesIn(table.columns)},
        first_value(load_dts) OVER (PARTITION BY hk ORDER BY load_dts GROUPS BETWEEN 1 FOLLOWING AND 1 FOLLOWING) AS load_end_dts
      FROM ${this.nameOf(table.name)}`);
  }

  private dropView(table: string): Promise<unknown> {
    return this.query(`DROP VIEW IF EXISTS ${this.nameOf(viewOf(table))}`);
  }

  private async copy(target: string, columns: readonly PostgresColumn[], rows: Sql): Promise<number> {
    const path = this.session.store.scratchPath();
    // Quoted, a cell can be neither NULL nor the end-of-data mark.
    await copyTo(
      this.session,
      path,
      sql`SELECT ${join(columns.map(copyCell))} FROM ${rows}`,
      sql`FORMAT csv, HEADER false, FORCE_QUOTE *`,
    );
    const stream = this.client.query(copyFrom(`COPY ${target} (${namesIn(columns)}) FROM STDIN (FORMAT csv)`));
    await pipeline(createReadStream(path), stream).catch((error) => Promise.reject(postgresRefusal(error)));
    await rm(path);
    return stream.rowCount;
  }
}

function hasView({ vaultKind }: PostgresTable): boolean {
  return vaultKind === 'satellite' || vaultKind === 'effectivity';
}
