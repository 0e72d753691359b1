import { availableParallelism } from 'node:os';
import { DuckDBInstance } from '@duckdb/node-api';
import { Refusal } from '../model/refusal';
import { type Sql, sql } from '../sql/sql';
import { Connections, isOutOfMemory } from './connections';
import { Session } from './session';
import type { Store } from './store';

const THREADS = Math.min(availableParallelism(), 8);
/** DuckDB spills to disk past this. On up to four cores a process then stays under 1 GB; more threads need more. */
const MEGABYTES = Math.max(640, 160 * THREADS);
/** What each thread pins for each column, which cannot be spilled. Only very wide tables outgrow the default. */
const MEGABYTES_PER_COLUMN = 0.75;

/** Planning a statement takes one core, and so does a small table. Each takes one of Node's four threads, too. */
const AT_ONCE = Math.min(THREADS, 3);

async function runAlone(instance: DuckDBInstance, { text }: Sql): Promise<void> {
  const connection = await instance.connect();
  await connection.run(text).finally(() => connection.closeSync());
}

/** An in-memory DuckDB over a store. It holds no data of its own. */
export class Engine {
  private constructor(
    private readonly instance: DuckDBInstance,
    readonly store: Store,
    private readonly memory: { megabytes: number; isSet: Promise<void> },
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
    await runAlone(instance, sql`SET GLOBAL TimeZone = 'UTC'`);
    return new Engine(instance, store, { megabytes: MEGABYTES, isSet: Promise.resolve() });
  }

  /** The same DuckDB, over another store. */
  over(store: Store): Engine {
    return new Engine(this.instance, store, this.memory);
  }

  /** Gives it this share of the usual memory, whatever earlier work made room for. */
  async limitMemory(share: number): Promise<void> {
    await this.setMemory(Math.round(MEGABYTES * share));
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

  /** In turn, so that the last to ask decides. */
  private setMemory(megabytes: number): Promise<void> {
    const { memory, instance } = this;
    if (process.env.MAPWRIGHT_MEMORY_LIMIT || megabytes === memory.megabytes) return memory.isSet;
    const set = (): Promise<void> => runAlone(instance, sql`SET memory_limit = '${megabytes}MB'`);
    memory.megabytes = megabytes;
    memory.isSet = memory.isSet.then(set, set);
    return memory.isSet;
  }

  private async inSession<T>(keepsTables: boolean, work: (session: Session) => Promise<T>): Promise<T> {
    // Reads answer pages, so none may take those threads from the others.
    const connections = await Connections.open(this.instance, keepsTables ? AT_ONCE : 1);
    const makeRoomFor = (width: number): Promise<void> =>
      this.setMemory(Math.max(Math.ceil(width * THREADS * MEGABYTES_PER_COLUMN), this.memory.megabytes));
    const session = new Session(connections, this.store, keepsTables, makeRoomFor);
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
