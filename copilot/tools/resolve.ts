// Finds what a person means by a column or a node, however they spell it.
import type { Column, MappedNode, Mapping } from '../../engine/model/mapping';
import { findColumn, normaliseName } from '../../engine/model/names';
import { namesOf } from '../../engine/model/ontology';
import { Refusal } from '../../engine/model/refusal';
import { asMappingColumn, type ColumnProfile, fileColumnFor } from '../../engine/model/table';
import { didYouMean, listed, quoted } from '../../engine/model/wording';
import { likeness, meaningOf, SAME } from '../../engine/suggest/words';
import type { MappingChange } from '../cards/card';
import { profileFor } from '../profile';
import type { Turn } from '../turn';

/** The one element that the words name, in any spelling. */
export function spokenOf<T>(elements: readonly T[], words: string, namesFor: (element: T) => string[]): T | undefined {
  const tests = [
    (name: string): boolean => name === words,
    (name: string): boolean => normaliseName(name) === normaliseName(words),
    (name: string): boolean => likeness(meaningOf(name), meaningOf(words)) === 1,
  ];
  return tests.map((test) => elements.find((element) => namesFor(element).some(test))).find(Boolean);
}

export const spokenColumn = (columns: readonly Column[], words: string): Column | undefined =>
  findColumn(columns, words) ?? spokenOf(columns, words, ({ name, displayName = name }) => [name, displayName]);

export function spokenNode({ nodes }: Mapping, words: string): MappedNode | undefined {
  return (
    spokenOf(nodes, words, ({ id }) => [id]) ??
    spokenOf(nodes, words, ({ entity }) => [entity]) ??
    nodes.find(({ id, entity }) => [id, entity].some((name) => likeness(meaningOf(name), meaningOf(words)) >= SAME))
  );
}

export const noColumn = (words: string, known: readonly string[]): Refusal =>
  new Refusal(`There is no column ${quoted(words)}.${didYouMean(words, known)}`);

export interface FoundColumn {
  column: Column;
  /** Whether only the file has it so far. */
  isNew: boolean;
  profile?: ColumnProfile;
}

/** A column of the mapping or, failing that, of its newest file. */
export async function columnOrHeader({ view }: Turn, change: MappingChange, words: string): Promise<FoundColumn> {
  const file = (await view.filesOf(change)).at(-1);
  const inFile = file ? (await profileFor(view, file)).profile.columns : [];
  const known = spokenColumn(change.mapping.columns, words);
  const column = known ?? spokenColumn(inFile.map(asMappingColumn), words);
  if (!column) throw noColumn(words, [...namesOf(change.mapping.columns), ...namesOf(inFile)]);
  return { column, isNew: !known, profile: fileColumnFor(inFile, column) };
}

export function nodeCalled(mapping: Mapping, words: string, other?: MappedNode): MappedNode {
  const node = spokenNode({ ...mapping, nodes: mapping.nodes.filter((candidate) => candidate !== other) }, words);
  if (node) return node;
  const ids = listed(mapping.nodes.map(({ id }) => quoted(id))) || 'none';
  throw new Refusal(
    `The mapping has no node ${quoted(words)}; its nodes are ${ids}. Map a column to that entity’s key first.`,
  );
}
