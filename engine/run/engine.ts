import { availableParallelism } from 'node:os';
import { DuckDBInstance } from '@duckdb/node-api';
import { Refusal } from '../model/refusal';
import { sql } from '../sql/sql';
import { isOutOfMemory, Session } from './session';
import type { Store } from './store';

const THREADS = Math.min(availableParallelism(), 8);
/** DuckDB spills to disk past this. On up to four cores a process then stays under 1 GB; more threads need more. */
const MEGABYTES = Math.max(640, 160 * THREADS);
/** What each thread pins for each column, which cannot be spilled. Only very wide tables outgrow the default. */
const MEGABYTES_PER_COLUMN = 0.75;

/** An in-memory DuckDB over a store. It holds no data of its own. */
export class Engine {
  private constructor(
    private readonly instance: DuckDBInstance,
    readonly store: Store,
    private readonly memory: { megabytes: number },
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
    const connection = await instance.connect();
    await connection.run("SET GLOBAL TimeZone = 'UTC'").finally(() => connection.closeSync());
    return new Engine(instance, store, { megabytes: MEGABYTES });
  }

  /** The same DuckDB, over another store. */
  over(store: Store): Engine {
    return new Engine(this.instance, store, this.memory);
  }

  /** Gives it this share of the usual memory, whatever earlier work made room for. */
  async limitMemory(share: number): Promise<void> {
    await this.read((session) => this.setMemory(session, Math.round(MEGABYTES * share)));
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

  private async setMemory(session: Session, megabytes: number): Promise<void> {
    if (process.env.MAPWRIGHT_MEMORY_LIMIT) return;
    this.memory.megabytes = megabytes;
    await session.run(sql`SET memory_limit = '${megabytes}MB'`);
  }

  private async inSession<T>(keepsTables: boolean, work: (session: Session) => Promise<T>): Promise<T> {
    const connection = await this.instance.connect();
    const makeRoomFor = async (width: number): Promise<void> => {
      const needed = Math.ceil(width * THREADS * MEGABYTES_PER_COLUMN);
      if (needed > this.memory.megabytes) await this.setMemory(session, needed);
    };
    const session: Session = new Session(connection, this.store, keepsTables, makeRoomFor);
    try {
      return await work(session);
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      throw new Refusal(
        'There is not enough memory for rows this long or this many. Whoever runs this can raise MAPWRIGHT_MEMORY_LIMIT, to 4GB say.',
        'too_large',
      );
    } finally {
      await session.close();
    }
  }
}
