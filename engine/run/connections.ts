import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { identifier, type Sql, sql } from '../sql/sql';

export const isOutOfMemory = (error: unknown): boolean =>
  error instanceof Error && error.message.startsWith('Out of Memory Error');

let opened = 0;

/** Connections that share a database of their own, which vanishes with them. Statements take turns on them. */
export class Connections {
  private readonly waiting: (() => void)[] = [];
  private busy = 0;

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly database: Sql,
    private readonly idle: DuckDBConnection[],
    /** How many statements may run at once. */
    public most: number,
  ) {}

  static async open(instance: DuckDBInstance, most: number): Promise<Connections> {
    opened += 1;
    const [database, first] = [identifier(`session${opened}`), await instance.connect()];
    await first.run(sql`ATTACH ':memory:' AS ${database}; USE ${database}`.text);
    return new Connections(instance, database, [first], most);
  }

  /** Work that runs out of memory beside other work is done again alone, as is all work from then on. */
  async use<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const mayHaveCompany = this.most > 1;
    try {
      return await this.inTurn(work);
    } catch (error) {
      if (!mayHaveCompany || !isOutOfMemory(error)) throw error;
      this.most = 1;
      return this.inTurn(work);
    }
  }

  async close(): Promise<void> {
    this.most = 1;
    try {
      await this.inTurn((connection) => connection.run(sql`USE memory; DETACH ${this.database}`.text));
    } finally {
      for (const connection of this.idle) connection.closeSync();
    }
  }

  private async inTurn<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    await new Promise<void>((resolve) => {
      this.waiting.push(resolve);
      this.admit();
    });
    try {
      const connection = this.idle.pop() ?? (await this.connect());
      return await work(connection).finally(() => this.idle.push(connection));
    } finally {
      this.busy -= 1;
      this.admit();
    }
  }

  private admit(): void {
    for (; this.busy < this.most && this.waiting.length > 0; this.busy += 1) this.waiting.shift()?.();
  }

  private async connect(): Promise<DuckDBConnection> {
    const connection = await this.instance.connect();
    await connection.run(sql`USE ${this.database}`.text);
    return connection;
  }
}
