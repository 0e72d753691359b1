import { type ChildProcess, fork } from 'node:child_process';
import { randomUUIDv7 } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { constants, setPriority } from 'node:os';
import { Refusal } from '../../engine/model/refusal';
import type { OnProgress } from '../../engine/run/load';
import type { Store } from '../../engine/run/store';
import type { Task, TaskMessage, TaskOrder, TaskResults } from '../../engine/run/task';

/** A process that holds more after its task ends, which gives all of it back. */
const MOST_IDLE_BYTES = 350e6;

const isAlive = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

function outcomeOf(
  child: ChildProcess,
  order: TaskOrder,
  { onProgress, onQuery }: { onProgress: OnProgress; onQuery(nextUri: string): void },
  signal: AbortSignal,
): Promise<Extract<TaskMessage, { type: 'done' }>> {
  const { promise, resolve, reject } = Promise.withResolvers<Extract<TaskMessage, { type: 'done' }>>();
  const onMessage = (message: TaskMessage): void => {
    if (message.type === 'progress') onProgress(message.progress);
    else if (message.type === 'query') onQuery(message.nextUri);
    else if (message.type === 'done') resolve(message);
    else if (message.type === 'refused') reject(new Refusal(message.message, message.kind, message.question));
    else reject(new Error(message.message));
  };
  const onExit = (code: number | null, killedBy: string | null): void =>
    reject(new Error(`The worker process ended early (${killedBy ?? `status ${code}`}).`));
  const onAbort = (): void => reject(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener('abort', onAbort);
  child.on('message', onMessage).on('error', reject).on('exit', onExit).send(order);
  return promise.finally(() => {
    signal.removeEventListener('abort', onAbort);
    child.off('message', onMessage).off('error', reject).off('exit', onExit);
  });
}

/** Runs each task in a process that does nothing else meanwhile, so that a crash or a cancel takes nothing with it. */
export class Workers {
  /** Started ahead, or left from a task that went well, so that the next does not wait for Node and DuckDB to load. */
  private spare?: ChildProcess;
  private isClosed = false;

  constructor(
    private readonly script: string,
    /** Gives each process a folder to spill into. */
    private readonly spills: Store,
    private readonly trinoUrl?: string,
  ) {
    this.spare = this.spawn();
  }

  async run<T extends Task>(
    task: T,
    store: Store,
    onProgress: OnProgress,
    signal: AbortSignal,
  ): Promise<TaskResults[T['kind']]> {
    const child = this.spare && isAlive(this.spare) ? this.spare : this.spawn();
    this.spare = undefined;
    const { bucket } = store.options;
    const exchange =
      task.kind === 'load' && this.trinoUrl && bucket
        ? { trinoUrl: this.trinoUrl, bucket, run: randomUUIDv7() }
        : undefined;
    const scratch = store.scratchPath();
    let lastQuery: string | undefined;
    const onQuery = (nextUri: string): void => {
      lastQuery = nextUri;
    };
    try {
      const order = { store: { ...store.options, scratch }, exchange, task };
      const { result, bytesHeld } = await outcomeOf(child, order, { onProgress, onQuery }, signal);
      if (!this.isClosed && bytesHeld < MOST_IDLE_BYTES) this.spare ??= child;
      return result as TaskResults[T['kind']];
    } finally {
      if (child !== this.spare && isAlive(child) && child.kill('SIGKILL')) await once(child, 'exit');
      // Not before now, when starting it would take a core from the task.
      if (!this.isClosed) this.spare ??= this.spawn();
      await rm(scratch, { recursive: true, force: true });
      // Here, since a cancelled child is killed with its query still running.
      if (exchange && lastQuery)
        await new (await import('../../engine/trino/exchange')).Exchange(exchange).clear(lastQuery);
    }
  }

  close(): void {
    this.isClosed = true;
    this.spare?.kill('SIGKILL');
  }

  private spawn(): ChildProcess {
    const folder = this.spills.scratchPath();
    const child = fork(this.script, [folder], { execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] }).on(
      'error',
      () => {},
    );
    child.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    // Pages must stay quick while a load takes every core. Set at once, since on Linux only later threads inherit it.
    if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    return child;
  }
}
