import { useMemo, useState } from 'react';
import { sameDocument } from '~/engine/model/document';

interface EditState<T> {
  value: T;
  /** What is saved, as far as this editor knows. */
  baseline: T;
  /** The cards whose result the value still rests on. */
  cardIds: string[];
  /** The state before the last card, until the person edits on top. */
  beforeCard?: Pick<EditState<T>, 'value' | 'cardIds'>;
}

export interface Editable<T> extends Pick<EditState<T>, 'value' | 'baseline' | 'cardIds'> {
  isDirty: boolean;
  undoableCardId?: string;
  edit(change: (value: T) => T): void;
  applyCard(id: string, value: T): void;
  undoCard(): void;
  /** Starts afresh from a saved value. */
  reset(value: T): void;
}

/** A document in an editor: the person's edits and the copilot's cards change the same value. */
export function useEditable<T>(initial: T): Editable<T> {
  const [state, setState] = useState<EditState<T>>({ value: initial, baseline: initial, cardIds: [] });
  return useMemo(
    () => ({
      value: state.value,
      baseline: state.baseline,
      cardIds: state.cardIds,
      isDirty: !sameDocument(state.value, state.baseline),
      undoableCardId: state.beforeCard && state.cardIds.at(-1),
      edit: (change) => setState((now) => ({ ...now, value: change(now.value), beforeCard: undefined })),
      applyCard: (id, value) =>
        setState((now) => ({
          ...now,
          value,
          cardIds: [...now.cardIds, id],
          beforeCard: { value: now.value, cardIds: now.cardIds },
        })),
      undoCard: () => setState((now) => ({ ...now, ...now.beforeCard, beforeCard: undefined })),
      reset: (value) => setState({ value, baseline: value, cardIds: [] }),
    }),
    [state],
  );
}
