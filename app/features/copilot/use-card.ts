import { useEffect, useState } from 'react';
import { useLocation, useNavigate, useNavigation } from 'react-router';
import { send, useWork, type Work } from '~/app/ui/commands';
import type { Card } from '~/copilot/cards/card';
import { sameDocument } from '~/engine/model/document';
import type { StoredCard } from '~/services/copilot/cards';
import { type OpenEditor, useCopilot } from './context';

/** A card together with the open editor that it is for. */
interface Docked {
  /** Whether applying would overwrite edits that the card knows nothing of. */
  wouldOverwrite: boolean;
  holdsCard: boolean;
  canUndo: boolean;
  apply(): void;
  undo?(): void;
}

function dock(id: string, card: Card, editor: OpenEditor | undefined): Docked | undefined {
  if (!editor) return undefined;
  const { isDirty, cardIds, undoableCardId, undo } = editor.editable;
  const docked = (current: unknown, known: unknown[], apply: () => void): Docked => ({
    wouldOverwrite: isDirty && !known.some((document) => sameDocument(current, document)),
    holdsCard: cardIds.includes(id),
    canUndo: undoableCardId === id,
    apply,
    undo,
  });
  if (card.kind === 'ontology' && editor.kind === 'ontology') {
    return docked(editor.editable.value, [card.base, card.ontology], () =>
      editor.editable.applyCard(id, card.ontology),
    );
  }
  if (card.kind === 'rules' && editor.kind === 'rules')
    return docked(editor.editable.value, [card.base, card.rules], () => editor.editable.applyCard(id, card.rules));
  if (card.kind === 'mapping' && editor.kind === 'mapping' && card.saved?.id === editor.editable.value.saved?.id) {
    const { mapping, saved, attachment } = card;
    return docked(editor.editable.value.mapping, [card.base.mapping, mapping], () =>
      editor.editable.applyCard(id, { mapping, saved, attachment }),
    );
  }
  return undefined;
}

function placeOf(id: string, card: Card): string {
  if (card.kind === 'page-action') return `/mappings?${new URLSearchParams({ confirm: id })}`;
  return card.kind === 'mapping' ? `/mappings/${card.saved?.id ?? 'new'}` : `/${card.kind}`;
}

export interface CardControls {
  work: Work;
  docked?: Docked;
  /** The card's editor is on its way, so Apply has nowhere to go yet. */
  isWaiting: boolean;
  /** Apply is waiting for the person to agree to lose their edits. */
  isAsking: boolean;
  apply(): void;
  answer(overwrites: boolean): void;
  undo(): void;
  dismiss(): void;
}

export function useCard({ id, card, state }: StoredCard): CardControls {
  const { editor, refresh, offer } = useCopilot();
  const [navigate, location] = [useNavigate(), useLocation()];
  const heading = useNavigation().location;
  const work = useWork({ inline: true, reloads: false });
  const [isAsking, setAsking] = useState(false);
  const docked = dock(id, card, editor);
  const place = placeOf(id, card);
  useEffect(() => (state === 'open' ? offer(card) : undefined), [state, card, offer]);

  // The server is asked first: it refuses a card that has become outdated.
  const record = (next: 'applied' | 'undone' | 'dismissed', then?: () => void): unknown =>
    work.run(() => send('setCardState', { id, state: next }).then(then).finally(refresh));

  const apply = (): void => {
    if (card.kind === 'page-action') record('applied', () => navigate(place));
    else if (!docked) navigate(place, { state: { appliesCard: id } });
    else if (docked.wouldOverwrite) setAsking(true);
    else record('applied', docked.apply);
  };

  const hasArrived = docked !== undefined && location.state?.appliesCard === id;
  // biome-ignore lint/correctness/useExhaustiveDependencies: this finishes one click, when the editor that it opened is ready
  useEffect(() => {
    if (!hasArrived) return;
    navigate(place, { replace: true });
    apply();
  }, [hasArrived]);

  return {
    work,
    docked,
    isAsking,
    isWaiting: !docked && (heading ?? location).pathname === place,
    apply,
    answer(overwrites) {
      setAsking(false);
      if (overwrites) record('applied', docked?.apply);
    },
    undo() {
      docked?.undo?.();
      record('undone');
    },
    dismiss: () => record('dismissed'),
  };
}
