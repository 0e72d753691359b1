import { useEffect, useMemo, useState } from 'react';
import { sameDocument } from '~/engine/model/document';
import { useSession } from '../shell/session';

interface Step<T> {
  value: T;
  /** The cards whose result the value rests on. */
  cardIds: string[];
}

interface Kept<T> extends Step<T> {
  /** What is saved, as far as this editor knows, and as which revision. */
  baseline: T;
  revision: number;
}

interface EditState<T> extends Kept<T> {
  past: Step<T>[];
  future: Step<T>[];
  /** The box that the last edit was typed in. */
  typedIn?: Element;
  isRestored?: boolean;
}

export interface Editable<T> extends Kept<T> {
  isDirty: boolean;
  /** The edits are from before the page was reloaded. */
  isRestored: boolean;
  undoableCardId?: string;
  edit(change: (value: T) => T): void;
  applyCard(id: string, value: T): void;
  undo?(): void;
  redo?(): void;
  /** Starts afresh from a saved value. */
  reset(value: T, revision: number): void;
}

const MOST_STEPS = 200;

const stepOf = <T>({ value, cardIds }: Step<T>): Step<T> => ({ value, cardIds });

const startingAt = <T>(value: T, revision: number): EditState<T> => ({
  value,
  baseline: value,
  revision,
  cardIds: [],
  past: [],
  future: [],
});

/** Typing in one box is one step. */
function after<T>(now: EditState<T>, step: Step<T>, typedIn?: Element): EditState<T> {
  const past = typedIn && typedIn === now.typedIn ? now.past : [...now.past, stepOf(now)].slice(-MOST_STEPS);
  return { ...now, ...step, past, future: [], typedIn };
}

function travel<T>(now: EditState<T>, from: 'past' | 'future', to: 'past' | 'future'): EditState<T> {
  const step = now[from].at(-1);
  return step
    ? { ...now, ...step, [from]: now[from].slice(0, -1), [to]: [...now[to], stepOf(now)], typedIn: undefined }
    : now;
}

/** A document in an editor: the person's edits and the copilot's cards change the same value. `name` is whose it is. */
export function useEditable<T>(name: string, initial: T, revision: number): Editable<T> {
  const [state, setState] = useState(() => startingAt(initial, revision));
  const editable = useMemo((): Editable<T> => {
    const { value, baseline, cardIds, past, future } = state;
    return {
      value,
      baseline,
      cardIds,
      revision: state.revision,
      isDirty: !sameDocument(value, baseline),
      isRestored: state.isRestored ?? false,
      undoableCardId: cardIds.length > (past.at(-1)?.cardIds.length ?? cardIds.length) ? cardIds.at(-1) : undefined,
      edit(change) {
        const typedIn = document.querySelector(':focus:read-write:not([aria-haspopup])') ?? undefined;
        setState((now) => after(now, { value: change(now.value), cardIds: now.cardIds }, typedIn));
      },
      applyCard: (id, applied) => setState((now) => after(now, { value: applied, cardIds: [...now.cardIds, id] })),
      undo: past.length ? () => setState((now) => travel(now, 'past', 'future')) : undefined,
      redo: future.length ? () => setState((now) => travel(now, 'future', 'past')) : undefined,
      reset: (saved, savedAs) => setState(startingAt(saved, savedAs)),
    };
  }, [state]);

  // The tab keeps the draft only across a reload: to leave the editor, the person has agreed to lose it.
  const key = `mapwright.draft ${useSession().actor.email} ${name}`;
  useEffect(() => {
    const kept: Kept<T> | null = JSON.parse(sessionStorage.getItem(key) ?? 'null');
    if (kept) setState({ ...kept, past: [{ value: kept.baseline, cardIds: [] }], future: [], isRestored: true });
    sessionStorage.removeItem(key);
  }, [key]);
  useEffect(() => {
    const { value, baseline, cardIds, isDirty } = editable;
    const kept: Kept<T> = { value, baseline, cardIds, revision: editable.revision };
    const keep = (): unknown => isDirty && sessionStorage.setItem(key, JSON.stringify(kept));
    window.addEventListener('pagehide', keep);
    return () => window.removeEventListener('pagehide', keep);
  }, [key, editable]);
  return editable;
}
