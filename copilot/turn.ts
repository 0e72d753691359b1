// What the tools of one turn share: the view, the cards so far, and what "this mapping" and "this file" mean.

import { lackingColumns } from '../engine/model/column-uses';
import type { Draft } from '../engine/model/draft';
import { emptyMapping, type Mapping } from '../engine/model/mapping';
import { findColumn, withoutExtension } from '../engine/model/names';
import { namesOf, type Ontology } from '../engine/model/ontology';
import { withIds } from '../engine/model/ontology-ids';
import { Refusal } from '../engine/model/refusal';
import { fileColumnFor, haveSameColumns } from '../engine/model/table';
import { didYouMean, listed, quoted } from '../engine/model/wording';
import type { Card, MappingChange, OntologyCard } from './cards/card';
import { ontologyCard, ontologyOnScreen } from './cards/ontology-card';
import type { Adviser } from './rerank';
import { type FileView, isReadable, type SavedMapping, type WorkspaceView } from './view';

export const NEEDS_FILE =
  'Attach a CSV, Excel, JSON or Parquet file first: drop it here, paste it, or use the paper clip.';

const SAME_TABLE_SHARE = 0.8;

const looseNamed = <T extends { name: string }>(elements: readonly T[], name: string): T | undefined =>
  elements.find((element) => element.name === name) ??
  elements.find((element) => element.name.toLowerCase() === name.trim().toLowerCase());

const targetOf = (card: Card): string =>
  card.kind === 'ontology' || card.kind === 'rules'
    ? card.kind
    : card.kind === 'mapping'
      ? `mapping ${card.saved?.id ?? card.mapping.name}`
      : `${card.action} ${card.target.id}`;

const canRead = (mapping: Mapping = emptyMapping(), file: FileView): boolean =>
  lackingColumns(mapping, file.columns).length === 0;

export const asDraft = ({ id, revision, mapping }: SavedMapping): Draft => ({ mapping, saved: { id, revision } });

type Edit = (mapping: Mapping) => Mapping;

export class Turn {
  private readonly proposed = new Map<string, Card>();
  /** The edits that wait for the ontology card, by their mapping's name. */
  private readonly waiting = new Map<string, Edit[]>();
  /** How many cards the server has sent back. */
  blocked = 0;
  isGoingInCircles = false;

  constructor(
    readonly view: WorkspaceView,
    readonly adviser: Adviser,
  ) {}

  get cards(): Card[] {
    return [...this.proposed.values()];
  }

  /** A card holds a whole result, so a later one for the same target takes the earlier one's place. */
  propose(card: Card): void {
    this.proposed.set(targetOf(card), card);
  }

  private get pending(): OntologyCard | undefined {
    return this.cards.find((card) => card.kind === 'ontology');
  }

  /** Where the next ontology edit starts: from this turn's card, so that two tool calls add up. */
  get ontology(): Ontology {
    return this.pending?.ontology ?? withIds(ontologyOnScreen(this.view), this.view.ontology);
  }

  /** Keeps the mapping change that waits for the card which this one replaces. */
  ontologyCard(title: string, ontology: Ontology): Promise<OntologyCard> {
    return ontologyCard(this.view, title, ontology, this.pending?.next);
  }

  /** A card for which `edit` must wait, after the mapping's edits that wait already. */
  async cardBefore(
    title: string,
    ontology: Ontology,
    next: MappingChange & { title: string },
    edit: Edit,
  ): Promise<OntologyCard> {
    const edits = [...(this.waiting.get(next.mapping.name) ?? []), edit];
    const mapping = edits.reduce((edited, one) => one(edited), next.mapping);
    const card = await ontologyCard(this.view, title, ontology, { ...next, mapping });
    this.waiting.set(next.mapping.name, edits);
    return card;
  }

  async savedMapping(name?: string): Promise<SavedMapping> {
    const { draft } = this.view.state;
    const all = await this.view.mappings();
    const nearby = all.filter(({ source }) => (this.view.sourceOnScreen ?? source) === source);
    const implied = draft ? draft.saved && draft.mapping.name : nearby.length === 1 ? nearby[0]?.name : undefined;
    const wanted = name || implied;
    const found = wanted ? await this.view.mapping(looseNamed(all, wanted)?.name ?? wanted) : undefined;
    if (found) return found;
    if (wanted)
      throw new Refusal(`There is no saved mapping named ${quoted(wanted)}.${didYouMean(wanted, namesOf(all))}`);
    if (draft) throw new Refusal('The mapping in this editor is not saved yet. Name a saved one.');
    throw new Refusal(
      all.length
        ? `Which mapping do you mean? There are ${listed(namesOf(nearby.length ? nearby : all).map(quoted))}.`
        : 'There are no mappings yet.',
    );
  }

  /** The editor's draft, unsaved edits included, unless another mapping is named. */
  async draft(name?: string): Promise<Draft> {
    const { draft } = this.view.state;
    if (draft && (!name || looseNamed([draft.mapping], name))) return draft;
    // Small models put the column here too.
    const isColumn =
      draft && name && findColumn(draft.mapping.columns, name) && !looseNamed(await this.view.mappings(), name);
    return isColumn ? draft : asDraft(await this.savedMapping(name));
  }

  /** Where the next edit starts: from this turn's last card for the mapping, so that two tool calls add up. */
  async change(name?: string): Promise<MappingChange> {
    const started = this.cards.findLast(
      (card) => card.kind === 'mapping' && !card.saved && (!name || card.mapping.name === name),
    );
    const base = started?.kind === 'mapping' ? started.base : await this.draft(name);
    const earlier =
      started ?? this.cards.find((card) => card.kind === 'mapping' && base.saved && card.saved?.id === base.saved.id);
    const { mapping, saved, attachment } = earlier?.kind === 'mapping' ? earlier : base;
    return { mapping, saved, attachment, base };
  }

  /** The attachment of that name, else the newest. */
  attachment(name?: string): FileView | undefined {
    const attachments = this.view.attachments.toReversed();
    const found = name ? looseNamed(attachments, name) : attachments[0];
    if (name && !found && attachments.length)
      throw new Refusal(`No file named ${quoted(name)} is attached.${didYouMean(name, namesOf(attachments))}`);
    if (found && !isReadable(found)) throw new Refusal(found.problem);
    return found;
  }

  /** The file that a request is about, and the change that its columns go into. */
  async fileWork(
    input: { file?: string; mapping?: string },
    { holdsFile = true, mayStartNew = false, startsNew = false } = {},
  ): Promise<{ file: FileView; change: MappingChange }> {
    const { view } = this;
    const attached = this.attachment(input.file);
    // Small models make up a name here. With a file in hand, one that no mapping has can only mean the usual target.
    const isKnown = input.mapping && (!attached || looseNamed(await view.mappings(), input.mapping));
    const onScreen =
      attached || !view.sourceOnScreen
        ? undefined
        : (await view.mappings()).find(({ source }) => source === view.sourceOnScreen);
    const name = isKnown ? input.mapping : onScreen?.name;
    const open = view.state.draft?.mapping.columns ?? [];
    const shared = open.filter((column) => attached && fileColumnFor(attached.columns, column));
    // A file about something else gets a mapping of its own, whichever editor happens to be open.
    const isOtherTable =
      mayStartNew &&
      attached &&
      (shared.length < open.length * SAME_TABLE_SHARE || !canRead(view.state.draft?.mapping, attached));
    const isNew =
      (startsNew && attached) ||
      ((!name || (isOtherTable && name === view.state.draft?.mapping.name)) && (!view.state.draft || isOtherTable));
    const blank: Draft = { mapping: emptyMapping('', attached ? '' : (view.sourceOnScreen ?? '')) };
    const change = isNew ? { ...blank, base: blank } : await this.change(name);
    const file = attached ?? (await view.filesOf(change)).at(-1);
    if (!file) throw new Refusal(NEEDS_FILE);

    const mapping = { ...change.mapping };
    const stem = attached ? withoutExtension(file.name) : mapping.source;
    mapping.name ||= await this.firstFree(stem, (free) => view.isNameInUse({ mapping: { ...mapping, name: free } }));
    mapping.source ||= await this.firstFree(stem, async (free) => {
      const newest = (await view.source(free))?.files.at(-1);
      return newest !== undefined && !haveSameColumns(newest.columns, file.columns);
    });

    const source = await view.source(mapping.source);
    const isStored = source?.files.some(({ fingerprint }) => fingerprint === file.fingerprint);
    const holds = holdsFile && attached && !isStored && !source?.isConnected && canRead(mapping, file);
    return {
      file,
      change: { ...change, mapping, attachment: holds ? { id: file.id, name: file.name } : change.attachment },
    };
  }

  private async firstFree(stem: string, isTaken: (name: string) => Promise<boolean>): Promise<string> {
    let name = stem;
    for (let count = 2; await isTaken(name); count += 1) name = `${stem} ${count}`;
    return name;
  }
}
