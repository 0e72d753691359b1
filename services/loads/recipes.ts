// A project with its files named rather than described, as it is kept beside the version that was made from it.
import { withoutSamples } from '../../engine/model/mapping';
import type { Ontology } from '../../engine/model/ontology';
import type { Project } from '../../engine/model/project';
import type { StoredSource } from '../sources/read-sources';
import { pinnedSource, pinOf, type SourcePin } from './source-pins';

export interface Recipe extends Omit<Project, 'ontology' | 'sources' | 'frozen'> {
  sources: SourcePin[];
  frozen: { mapping: string; formerName: string; source: SourcePin }[];
}

export function recipeOf(
  { ontology: _, sources, frozen = [], mappings, ...rest }: Project,
  stored: readonly StoredSource[],
): Recipe {
  const ids = new Map(stored.map(({ name, id }) => [name, id]));
  const pin = (source: Project['sources'][number]): SourcePin =>
    pinOf({ ...source, id: ids.get(source.name) as string });
  return {
    ...rest,
    mappings: mappings.map(withoutSamples),
    sources: sources.filter(({ name }) => mappings.some(({ source }) => source === name)).map(pin),
    frozen: frozen.map((entry) => ({ ...entry, source: pin(entry.source) })),
  };
}

export const projectOf = (recipe: Recipe, ontology: Ontology, stored: readonly StoredSource[]): Project => ({
  ...recipe,
  ontology,
  sources: recipe.sources.map((pin) => pinnedSource(pin, stored)),
  frozen: recipe.frozen.map((entry) => ({ ...entry, source: pinnedSource(entry.source, stored) })),
});
