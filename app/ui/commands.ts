// Calls the server's commands by name, with their types.

import { notifications } from '@mantine/notifications';
import { useCallback, useEffect, useRef, useState } from 'react';
import { useRevalidator } from 'react-router';
import type { z } from 'zod';
import { Refusal } from '~/engine/model/refusal';
import type { OPERATIONS } from '../api/operations';

type Commands = typeof OPERATIONS;
type CommandName = keyof Commands;
export type InputOf<Name extends CommandName> = z.input<Commands[Name]['input']>;
export type ResultOf<Name extends CommandName> = Awaited<ReturnType<Commands[Name]['run']>>;

export const unreachable = (): Refusal =>
  new Refusal('The server cannot be reached. What you entered is still here; try again.');

/** The refusal in a failed response's body. */
export function refusalIn(body: string): Refusal {
  try {
    const { message, kind } = JSON.parse(body);
    return new Refusal(message, kind);
  } catch {
    return new Refusal('Something went wrong on the server. Its log has the details.');
  }
}

export async function send<Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> {
  const request = { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(input) };
  const response = await fetch(`/commands/${name}`, request).catch(() => Promise.reject(unreachable()));
  if (!response.ok) throw refusalIn(await response.text());
  return (await response.json()).result;
}

export const notify = (message: string): unknown => notifications.show({ message, color: 'green', withBorder: true });

export const notifyProblem = (problem: unknown): unknown =>
  notifications.show({ message: (problem as Error).message, color: 'red', withBorder: true, autoClose: 10_000 });

export interface Work {
  /** Does nothing while an earlier run is pending, so a double click acts once. */
  run(work: () => Promise<unknown>): Promise<void>;
  isPending: boolean;
  problem?: Refusal;
  clear(): void;
}

/** Tracks work that may be refused, and reloads the page's data after it. `inline` leaves the problem for the caller to show. */
export function useWork({ inline = false, reloads = true } = {}): Work {
  const revalidator = useRevalidator();
  const isBusy = useRef(false);
  const [isPending, setPending] = useState(false);
  const [problem, setProblem] = useState<Refusal>();
  const clear = useCallback(() => setProblem(undefined), []);
  return {
    isPending,
    problem,
    clear,
    async run(work) {
      if (isBusy.current) return;
      isBusy.current = true;
      setPending(true);
      setProblem(undefined);
      let mayReload = reloads;
      try {
        await work();
      } catch (error) {
        // Reloading without a server or a session would replace the page, and the person's edits with it.
        mayReload &&= (error as Refusal).kind === 'stale';
        if (inline) setProblem(error as Refusal);
        else notifyProblem(error);
      }
      isBusy.current = false;
      setPending(false);
      if (mayReload) revalidator.revalidate();
    },
  };
}

interface Outcome<Name extends CommandName> {
  result?: ResultOf<Name>;
  problem?: string;
}

/** The result of a command that only reads, asked for again whenever its input changes. The last result stays meanwhile. */
export function useCommand<Name extends CommandName>(
  name: Name,
  input: InputOf<Name>,
): Outcome<Name> & { isPending: boolean } {
  const [outcome, setOutcome] = useState<Outcome<Name> & { request?: string }>({});
  const request = JSON.stringify(input);
  useEffect(() => {
    let isWanted = true;
    send(name, JSON.parse(request)).then(
      (result) => isWanted && setOutcome({ request, result }),
      (error: Error) => isWanted && setOutcome({ request, problem: error.message }),
    );
    return () => {
      isWanted = false;
    };
  }, [name, request]);
  return { ...outcome, isPending: outcome.request !== request };
}
