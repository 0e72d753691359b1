import type { Logger } from 'pino';

/** One run at a time. Gives the function that stops it. */
export function repeat(everyMs: number, work: () => Promise<void>, log: Logger, failure: string): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= work()
      .catch((error) => log.error(error, failure))
      .finally(() => {
        running = undefined;
      });
  }, everyMs);
  return async () => {
    clearInterval(timer);
    await running;
  };
}
