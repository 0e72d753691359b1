import type { Draft } from '../../engine/model/draft';
import type { Ontology } from '../../engine/model/ontology';
import type { Preview } from '../../engine/model/preview';
import type { Rule } from '../../engine/model/rules';
import type { Status } from '../../engine/model/status';
import type { Evidence } from '../../engine/model/version';
import type { DeletionFacts } from '../view';

interface CardText {
  title: string;
  changes: string[];
  notes: string[];
  /** The saved ontology that the card was checked against. */
  ontologyRevision: number;
  /** Its sentences hold text from cells, so they are kept from a model. */
  quotesCells?: boolean;
  /** An existing source that the attached file could be added to instead. */
  fittingSource?: { id: string; name: string; fileId: string };
}

/** The whole resulting draft, and the one that it was made from. */
export interface MappingChange extends Draft {
  base: Draft;
}

export interface MappingCard extends CardText, MappingChange {
  kind: 'mapping';
  /** What Save would do on top. */
  onSave: string[];
  evidence?: Evidence;
  /** What the formulas that it writes give on the first rows. */
  preview?: Pick<Preview, 'titles' | 'rows'>;
  skipped?: { header: string; reason: string }[];
  remaining?: string[];
}

export interface OntologyCard extends CardText {
  kind: 'ontology';
  ontology: Ontology;
  base: Ontology;
  /** The mapping change that waits for this card to be saved. */
  next?: MappingChange & { title: string };
}

export interface RulesCard extends CardText {
  kind: 'rules';
  rules: Rule[];
  base: Rule[];
  /** The saved list that the card was checked against. */
  rulesRevision: number;
}

export const PAGE_ACTIONS = ['revalidate', 'review', 'delete'] as const;
export type PageAction = (typeof PAGE_ACTIONS)[number];

export interface ActionCard extends CardText {
  kind: 'page-action';
  action: PageAction;
  target: { id: string; name: string; revision: number; status: Status };
  deletion?: DeletionFacts;
}

export type Card = MappingCard | OntologyCard | RulesCard | ActionCard;

export type CardState = 'open' | 'applied' | 'undone' | 'done' | 'dismissed' | 'outdated';

/** A card in one of these states may still be acted on. */
export const LIVE_STATES: CardState[] = ['open', 'applied', 'undone'];
