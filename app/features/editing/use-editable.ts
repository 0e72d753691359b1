import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { sameDocument } from '~/engine/model/document';
import type { Positions } from '~/engine/model/positions';
import type { Work } from '../../ui/commands';
import type { Arrangement } from '../diagram/use-positions';
import { useSession } from '../shell/session';

interface Step<T> {
  value: T;
  /** The cards whose result the value rests on. */
  cardIds: string[];
  positions: Positions;
}

interface Kept<T> extends Step<T> {
  /** What is saved, as far as this editor knows, and as which revision. */
  baseline: T;
  revision: number;
}

interface EditState<T> extends Kept<T> {
  past: Step<T>[];
  future: Step<T>[];
  /** What the last change was part of. */
  gesture?: object;
  isRestored?: boolean;
}

export interface Editable<T> extends Kept<T>, Arrangement {
  isDirty: boolean;
  /** The edits are from before the page was reloaded. */
  isRestored: boolean;
  undoableCardId?: string;
  edit(change: (value: T) => T): void;
  applyCard(id: string, value: T): void;
  undo?(): void;
  redo?(): void;
  /** Starts afresh from a saved value, and forgets why a Save was refused. */
  reset(value: T, revision: number): void;
  /** The person has agreed to lose the edits, so they are not kept. */
  abandon(): void;
}

/** `value` and `revision` are the latest that is saved, which an untouched editor follows. */
interface Opened<T> extends Pick<Kept<T>, 'value' | 'revision'> {
  /** Which document it is. */
  name: string;
  positions?: Positions;
  /** What Save sends comes back as the new value, so nothing may change while this is pending. */
  saving: Work;
}

const MOST_STEPS = 200;

const stepOf = <T>({ value, cardIds, positions }: Step<T>): Step<T> => ({ value, cardIds, positions });

const startingAt = <T>(value: T, revision: number, positions: Positions): EditState<T> => ({
  value,
  baseline: value,
  revision,
  positions,
  cardIds: [],
  past: [],
  future: [],
});

export const textBoxInFocus = (): Element | null => document.querySelector(':focus:read-write');

/** Typing in one box is one step, and so is all that one event changes. */
function currentGesture(): object {
  const box = textBoxInFocus();
  return (box?.hasAttribute('aria-haspopup') ? undefined : box) ?? window.event ?? {};
}

function after<T>(now: EditState<T>, change: Partial<Step<T>>, gesture?: object): EditState<T> {
  const past = gesture && gesture === now.gesture ? now.past : [...now.past, stepOf(now)].slice(-MOST_STEPS);
  return { ...now, ...change, past, future: [], gesture };
}

function travel<T>(now: EditState<T>, from: 'past' | 'future', to: 'past' | 'future'): EditState<T> {
  const step = now[from].at(-1);
  return step
    ? { ...now, ...step, [from]: now[from].slice(0, -1), [to]: [...now[to], stepOf(now)], gesture: undefined }
    : now;
}

/** A document in an editor: the person's edits and the copilot's cards change the same value. */
export function useEditable<T>({ name, saving, ...opened }: Opened<T>): Editable<T> {
  const { isPending: isSaving, clear: clearProblem } = saving;
  const [state, setState] = useState(() => startingAt(opened.value, opened.revision, opened.positions ?? {}));
  const unsaved = useRef<Kept<T>>(undefined);
  const editable = useMemo((): Editable<T> => {
    const { value, baseline, revision, cardIds, positions, past, future, isRestored = false } = state;
    const change: typeof setState = isSaving ? () => {} : setState;
    const step = (changes: (now: Step<T>) => Partial<Step<T>>, gesture = currentGesture()): void =>
      change((now) => after(now, changes(now), gesture));
    return {
      value,
      baseline,
      revision,
      cardIds,
      positions,
      isRestored,
      isDirty: !sameDocument(value, baseline),
      undoableCardId: cardIds.length > (past.at(-1)?.cardIds.length ?? cardIds.length) ? cardIds.at(-1) : undefined,
      edit: (edited) => step((now) => ({ value: edited(now.value) })),
      applyCard: (id, applied) => step((now) => ({ value: applied, cardIds: [...now.cardIds, id] }), {}),
      arrange: (moved, isStep = true) =>
        isStep ? step(() => ({ positions: moved })) : change((now) => ({ ...now, positions: moved })),
      undo: past.length && !isSaving ? () => setState((now) => travel(now, 'past', 'future')) : undefined,
      redo: future.length && !isSaving ? () => setState((now) => travel(now, 'future', 'past')) : undefined,
      reset(saved, savedAs) {
        unsaved.current = undefined;
        setState((now) => startingAt(saved, savedAs, now.positions));
        clearProblem();
      },
      abandon() {
        unsaved.current = undefined;
      },
    };
  }, [state, isSaving, clearProblem]);

  const follow = useEffectEvent((revision: number) => {
    if (!editable.isDirty && revision > editable.revision) editable.reset(opened.value, revision);
  });
  useEffect(() => follow(opened.revision), [opened.revision]);

  useEffect(() => {
    const { baseline, revision } = state;
    unsaved.current = sameDocument(state.value, baseline) ? undefined : { ...stepOf(state), baseline, revision };
  }, [state]);
  // The tab keeps the draft whenever the editor goes unasked: on a reload, an error page or a lapsed session.
  const { userId, workspaceId } = useSession().actor;
  const key = `mapwright.draft ${userId} ${workspaceId} ${name}`;
  useEffect(() => {
    const kept: Kept<T> | null = JSON.parse(sessionStorage.getItem(key) ?? 'null');
    if (kept)
      setState({
        ...kept,
        past: [{ ...stepOf(kept), value: kept.baseline, cardIds: [] }],
        future: [],
        isRestored: true,
      });
    sessionStorage.removeItem(key);
    const keep = (): void =>
      unsaved.current ? sessionStorage.setItem(key, JSON.stringify(unsaved.current)) : sessionStorage.removeItem(key);
    window.addEventListener('pagehide', keep);
    return () => {
      window.removeEventListener('pagehide', keep);
      keep();
    };
  }, [key]);
  return editable;
}
