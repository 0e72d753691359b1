import { DuckDBInstance } from '@duckdb/node-api';
import { Session } from './session';
import type { Store } from './store';

// DuckDB spills to disk past this. With Node and buffers on top, a process stays under 1 GB.
const DEFAULT_MEMORY_LIMIT = '640MB';

/** An in-memory DuckDB over a store. It holds no data of its own. */
export class Engine {
  private constructor(
    private readonly instance: DuckDBInstance,
    readonly store: Store,
  ) {}

  static async open(store: Store): Promise<Engine> {
    const instance = await DuckDBInstance.create(':memory:', {
      autoinstall_known_extensions: 'false',
      memory_limit: process.env.MAPWRIGHT_MEMORY_LIMIT ?? DEFAULT_MEMORY_LIMIT,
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
    try {
      await connection.run("SET TimeZone = 'UTC'");
      return await work(new Session(connection, this.store, keepsTables));
    } finally {
      connection.closeSync();
    }
  }
}
