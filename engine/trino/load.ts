import type { Progress } from '../model/version';
import { loadProject } from '../run/load';
import { Exchange, type ExchangeOptions } from './exchange';
import { SharedSteps } from './shared-steps';

/** The same load, with its shared steps on Trino. The caller clears the exchange afterwards. */
export const loadingWith =
  (exchange: ExchangeOptions, onQuery?: (nextUri: string) => void): typeof loadProject =>
  (session, project, { onProgress, ...options } = {}) => {
    let progress: Progress = { done: 0, total: 1, step: 'Starting' };
    let lastNote = '';
    const tell = (note: string): void => {
      if (note !== lastNote) onProgress?.({ ...progress, step: `${progress.step}, ${note}` });
      lastNote = note;
    };
    session.delegate = new SharedSteps(session, new Exchange(exchange, onQuery), tell).rowsOf;
    return loadProject(session, project, {
      ...options,
      onProgress(next) {
        [progress, lastNote] = [next, ''];
        onProgress?.(next);
      },
    });
  };
