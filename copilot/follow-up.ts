// What the copilot says by itself after an ontology Save. No brain is needed for it.

import { renameCarrier } from '../engine/model/carry-renames';
import { distinct } from '../engine/model/collections';
import { sameDocument } from '../engine/model/document';
import type { Draft } from '../engine/model/draft';
import { allows } from '../engine/model/grants';
import { namesOf } from '../engine/model/ontology';
import { pruneToFit } from '../engine/model/prune';
import { isRefusal } from '../engine/model/refusal';
import type { Impact } from '../engine/model/status';
import { counted, quoted } from '../engine/model/wording';
import { actionCard } from './cards/action-card';
import type { Card, OntologyCard } from './cards/card';
import { mappingCard } from './cards/mapping-card';
import { repairCard } from './cards/repair-card';
import { rulesRepairCard } from './cards/rules-card';
import { asDraft } from './turn';
import type { WorkspaceView } from './view';

/** Each repair has a dry run, so a Save that breaks hundreds of mappings gets its cards in rounds. */
export const MOST_REPAIRS = 20;

export interface FollowUp {
  sentences: string[];
  cards: Card[];
}

/** The card that `make` gives, or the reason why there is none. */
async function attempt(make: () => Promise<Card | undefined>, preface = ''): Promise<FollowUp> {
  try {
    const card = await make();
    return { sentences: [], cards: card ? [card] : [] };
  } catch (error) {
    if (isRefusal(error)) return { sentences: [preface + error.message], cards: [] };
    throw error;
  }
}

/** A mapping that was mended through the ontology needs no edit, only a re-check. */
async function mend(view: WorkspaceView, draft: Draft): Promise<Card | undefined> {
  const repair = await repairCard(view, draft);
  const saved = repair || !draft.saved ? undefined : await view.mapping(draft.mapping.name);
  return saved?.status === 'invalid' && saved.verdict.status !== 'invalid'
    ? actionCard(view, 'revalidate', saved)
    : repair;
}

export async function repairAll(view: WorkspaceView, drafts: readonly Draft[], total: number): Promise<FollowUp> {
  const results: FollowUp[] = [];
  for (const draft of drafts) results.push(await attempt(() => mend(view, draft)));
  const cards = results.flatMap((result) => result.cards);
  const sentences = [
    ...(cards.length
      ? [cards.length === 1 ? 'Here is a repair.' : `Here are repairs for ${cards.length} mappings.`]
      : []),
    ...results.flatMap((result) => result.sentences),
    ...(total > drafts.length
      ? [
          `${counted(total - drafts.length, 'more mapping')} may need one. Ask me to fix the mappings when these are done.`,
        ]
      : []),
  ];
  return { sentences, cards };
}

async function proposeKept(view: WorkspaceView, { next, ontology }: OntologyCard): Promise<FollowUp> {
  if (!next) return { sentences: [], cards: [] };
  const { title, ...change } = next;
  // The person may have renamed or removed things between Apply and Save.
  const carry = renameCarrier(ontology, view.ontology);
  const carried = carry(change.mapping);
  const current = change.saved && (await view.mapping(change.base.mapping.name));
  const wasRewritten = current && current.revision !== change.saved?.revision;
  if (change.saved && (!current || (wasRewritten && !sameDocument(current.mapping, carry(change.base.mapping))))) {
    return {
      sentences: [
        `${quoted(change.mapping.name)} has changed since, so I dropped the change that I had kept. Ask me again.`,
      ],
      cards: [],
    };
  }
  const saved = current ? asDraft(current).saved : undefined;
  const base = { ...change.base, saved, mapping: carry(change.base.mapping) };
  const mapping = change.saved ? carried : pruneToFit(carried, view.ontology);
  const result = await attempt(
    () => mappingCard(view, title, { ...change, saved, mapping, base }),
    'The mapping that I had kept no longer fits. ',
  );
  return result.cards.length
    ? { ...result, sentences: ['The ontology is saved. Here is the mapping that I kept, checked afresh.'] }
    : result;
}

/** `applied` are the cards that the Save came from; `invalidated` is what it made invalid. */
export async function afterOntologySave(
  view: WorkspaceView,
  applied: readonly OntologyCard[],
  invalidated: readonly Impact[],
): Promise<FollowUp> {
  if (!allows(view.grants, 'sources', 'write')) return { sentences: [], cards: [] };
  const broken = namesOf(invalidated.filter(({ kind }) => kind === 'mapping'));
  const kept: FollowUp[] = [];
  for (const card of applied) kept.push(await proposeKept(view, card));
  const saved = await Promise.all(broken.slice(0, MOST_REPAIRS).map((name) => view.mapping(name)));
  const repairs = await repairAll(
    view,
    saved.flatMap((found) => (found ? [asDraft(found)] : [])),
    broken.length,
  );
  const preface = broken.length ? [`That Save left ${counted(broken.length, 'mapping')} invalid.`] : [];
  const rules = invalidated.length - broken.length;
  const mended = rules ? await attempt(() => rulesRepairCard(view)) : { sentences: [], cards: [] };
  if (rules) mended.sentences.unshift(`That Save left ${counted(rules, 'rule')} invalid.`);
  const parts = [...kept, { sentences: preface, cards: [] }, repairs, mended];
  return { sentences: distinct(parts.flatMap((part) => part.sentences)), cards: parts.flatMap((part) => part.cards) };
}
