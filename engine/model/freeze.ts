// Mappings that read their source as it once was.
import { checkAmong } from './check-mapping';
import { loadsSomething, type Mapping } from './mapping';
import { freeName } from './names';
import { named } from './ontology';
import type { Project } from './project';
import { pruneToFit, yieldingVault } from './prune';
import { Refusal } from './refusal';
import type { Source } from './source';
import { quoted } from './wording';

/** Gives the mapping under the name that it goes by. */
export function addFrozen(project: Project, mapping: Mapping, source: Source): Mapping {
  const name = freeName(mapping.name, (taken) => named(project.mappings, taken) !== undefined);
  const frozen = { ...mapping, name, source: source.name, enabled: undefined };
  project.mappings.push(frozen);
  project.frozen = [...(project.frozen ?? []), { mapping: name, formerName: mapping.name, source }];
  return frozen;
}

/** A deleted mapping stays as far as the ontology has a place for it, and no other feeds its tables. */
export function addDeleted(project: Project, deleted: Mapping, source: Source): void {
  const mapping = yieldingVault(pruneToFit(deleted, project.ontology), project.mappings);
  if (!loadsSomething(mapping)) return;
  const [problem] = checkAmong(mapping, project.ontology, project.mappings);
  if (problem)
    throw new Refusal(
      `The deleted mapping ${quoted(mapping.name)} can no longer be read. ${problem.message} Undo that, or have an administrator remove what it left, on the Loads page.`,
    );
  addFrozen(project, mapping, source);
}
