import { availableParallelism } from 'node:os';
import { DuckDBInstance } from '@duckdb/node-api';
import { Session } from './session';
import type { Store } from './store';

const THREADS = Math.min(availableParallelism(), 8);
/** DuckDB spills to disk past this. On up to four cores a process then stays under 1 GB; more threads need more. */
const MEGABYTES = Math.max(640, 160 * THREADS);
/** What each thread pins for each column, which cannot be spilled. Only very wide tables outgrow the default. */
const MEGABYTES_PER_COLUMN = 0.75;

/** An in-memory DuckDB over a store. It holds no data of its own. */
export class Engine {
  private megabytes = MEGABYTES;

  private constructor(
    private readonly instance: DuckDBInstance,
    readonly store: Store,
  ) {}

  static async open(store: Store): Promise<Engine> {
    const instance = await DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      memory_limit: process.env.MAPWRIGHT_MEMORY_LIMIT ?? `${MEGABYTES}MB`,
      threads: String(THREADS),
      // It turns each `IN (…)` into a join, which a wide table has thousands of.
      disabled_optimizers: 'in_clause',
      temp_directory: store.scratchPath(),
    });
    return new Engine(instance, store);
  }

  /** Runs work whose `stored` steps go into the store. */
  write<T>(work: (session: Session) => Promise<T>): Promise<T> {
    return this.inSession(true, work);
  }

  /** Runs work that leaves nothing behind. */
  read<T>(work: (session: Session) => Promise<T>): Promise<T> {
    return this.inSession(false, work);
  }

  close(): void {
    this.instance.closeSync();
  }

  private async inSession<T>(keepsTables: boolean, work: (session: Session) => Promise<T>): Promise<T> {
    const connection = await this.instance.connect();
    const makeRoomFor = async (width: number): Promise<void> => {
      const needed = Math.ceil(width * THREADS * MEGABYTES_PER_COLUMN);
      if (needed <= this.megabytes || process.env.MAPWRIGHT_MEMORY_LIMIT) return;
      this.megabytes = needed;
      await connection.run(`SET memory_limit = '${needed}MB'`);
    };
    try {
      await connection.run("SET TimeZone = 'UTC'");
      return await work(new Session(connection, this.store, keepsTables, makeRoomFor));
    } finally {
      connection.closeSync();
    }
  }
}
