import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { constants, setPriority } from 'node:os';
import { Refusal } from '../../engine/model/refusal';
import type { OnProgress } from '../../engine/run/load';
import type { Store } from '../../engine/run/store';
import type { Task, TaskMessage, TaskOrder, TaskResults } from '../../engine/run/task';

const isAlive = (child: ChildProcess): boolean => child.exitCode === null && child.signalCode === null;

/** Runs each task in a process of its own, so that a crash or a cancel takes nothing else with it. */
export class Workers {
  /** Started ahead, so that a task does not wait for Node and DuckDB to load. */
  private spare?: ChildProcess;
  private isClosed = false;

  constructor(
    private readonly script: string,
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
    const [{ trinoUrl }, { bucket }] = [this, store.options];
    const exchange = task.kind === 'load' && trinoUrl && bucket ? { trinoUrl, bucket, run: randomUUID() } : undefined;
    const order: TaskOrder = { store: { ...store.options, scratch: store.scratchPath() }, exchange, task };
    try {
      return await new Promise((resolve, reject) => {
        child.on('message', (message: TaskMessage) => {
          if (message.type === 'progress') onProgress(message.progress);
          else if (message.type === 'done') resolve(message.result as TaskResults[T['kind']]);
          else
            reject(
              message.type === 'refused'
                ? new Refusal(message.message, message.kind, message.question)
                : new Error(message.message),
            );
        });
        child.on('error', reject);
        child.on('exit', (code, killedBy) =>
          reject(new Error(`The worker process ended early (${killedBy ?? `status ${code}`}).`)),
        );
        signal.addEventListener('abort', () => reject(signal.reason));
        signal.throwIfAborted();
        child.send(order);
      });
    } finally {
      if (isAlive(child) && child.kill('SIGKILL')) await once(child, 'exit');
      // Not before now, when starting it would take a core from the task.
      if (!this.isClosed) this.spare ??= this.spawn();
      await rm(order.store.scratch as string, { recursive: true, force: true });
      // Here, since a cancelled child is killed with its query still running.
      if (exchange) await new (await import('../../engine/trino/exchange')).Exchange(exchange).clear();
    }
  }

  close(): void {
    this.isClosed = true;
    this.spare?.kill('SIGKILL');
  }

  private spawn(): ChildProcess {
    const child = fork(this.script, { execArgv: [], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] }).on(
      'error',
      () => {},
    );
    // Pages must stay quick while a load takes every core. Set at once, since on Linux only later threads inherit it.
    if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    return child;
  }
}
