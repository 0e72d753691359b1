import type { SavedRules } from '~/copilot/view';
import { sameDocument } from '~/engine/model/document';
import type { Draft } from '~/engine/model/draft';
import { isLookup } from '~/engine/model/lookups';
import { isErasureList, type Mapping } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import type { Ontology } from '~/engine/model/ontology';

/** What each step of the editor works with. The form changes a mapping by the same edits as the copilot. */
export interface StepProps {
  draft: Draft;
  mapping: Mapping;
  ontology: Ontology;
  rules: SavedRules;
  sourceNames: string[];
  edit(...edits: MappingEdit[]): void;
}

const STEPS = ['Columns', 'Records', 'Lookup', 'Nodes', 'Relations', 'Events', 'Configure', 'Vault', 'Check'] as const;
export type Step = (typeof STEPS)[number];

export function stepsFor(mapping: Mapping, { events }: Ontology): Step[] {
  // A step that holds something stays, so that it can be emptied.
  const feedsGraph = mapping.nodes.length > 0 || !(isErasureList(mapping) || isLookup(mapping));
  const isShown: Partial<Record<Step, boolean>> = {
    Lookup: isLookup(mapping),
    Vault: mapping.vault !== undefined || !isErasureList(mapping),
    Nodes: feedsGraph,
    Relations: feedsGraph,
    Events: feedsGraph && events.length + mapping.events.length > 0,
  };
  return STEPS.filter((step) => isShown[step] ?? true);
}

const PARTS: Partial<Record<Step, (keyof Mapping)[]>> = {
  Nodes: ['nodes'],
  Relations: ['relations'],
  Events: ['events'],
  Lookup: ['lookup'],
  Records: ['filter', 'melt'],
  Vault: ['vault', 'graph'],
};

/** The first step that shows a difference between the two. */
export function stepThatShows(before: Mapping, after: Mapping): Step {
  const [changed] =
    Object.entries(PARTS).find(([, parts]) => parts.some((part) => !sameDocument(before[part], after[part]))) ?? [];
  const { name, source, description, enabled, columns } = before;
  return (
    (changed as Step | undefined) ??
    (sameDocument(before, { ...after, name, source, description, enabled, columns }) ? 'Columns' : 'Configure')
  );
}
