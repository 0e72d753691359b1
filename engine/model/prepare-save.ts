import { checkAmong, checkFit, checkForm } from './check-mapping';
import { unusedSettings } from './check-settings';
import { usedColumns } from './column-uses';
import { assignFields } from './document';
import { errorAt, type Issue } from './issue';
import { mappedValues } from './mapped-values';
import { actionOf, type Mapping } from './mapping';
import { findColumn } from './names';
import { namesOf, type Ontology } from './ontology';
import { fileColumnFor, type TableColumn } from './table';
import { hasParts, withColumnsRenamed } from './vault';
import { didYouMean, quoted } from './wording';

export interface SaveContext {
  ontology: Ontology;
  /** Whether another mapping has this one's name. */
  nameInUse: boolean;
  /** The other mappings that are lookups, have intermediate properties or feed the vault. */
  shared: readonly Mapping[];
  /** The files that the mapping will read, oldest first. */
  files: readonly { columns: readonly TableColumn[] }[];
}

export interface PreparedSave {
  /** What Save stores. */
  mapping: Mapping;
  /** What Save changed on top, in sentences. */
  cleanUps: string[];
  /** A sentence for each column that became optional. */
  relaxed: string[];
  /** Why Save refuses; empty when it does not. */
  refusals: Issue[];
  /** Problems that are saved with the mapping. */
  misfits: Issue[];
}

function tidy(mapping: Mapping): string[] {
  const cleanUps: string[] = [];
  for (const field of ['name', 'source'] as const) {
    if (mapping[field] !== mapping[field].trim()) cleanUps.push(`Spaces around the ${field} are dropped.`);
    mapping[field] = mapping[field].trim();
  }
  for (const field of ['category', 'targetGroup'] as const)
    assignFields(mapping, { [field]: mapping[field]?.trim() || null });
  for (const node of mapping.nodes) {
    if (!node.match || actionOf(node) === 'match') continue;
    delete node.match;
    cleanUps.push(`The ${actionOf(node)} node ${quoted(node.id)} loses its match settings.`);
  }
  for (const {
    value: { column },
    set,
  } of mappedValues(mapping))
    if (column !== undefined) set({ column: findColumn(mapping.columns, column)?.name ?? column });
  if (hasParts(mapping.vault)) {
    mapping.vault = withColumnsRenamed(mapping.vault, (column) => findColumn(mapping.columns, column)?.name ?? column);
    for (const satellite of mapping.vault.satellites)
      if (satellite.type !== 'multi-active-delta') delete satellite.sequence;
  } else delete mapping.vault;
  if (!mapping.filter?.trim()) delete mapping.filter;
  for (const { name, clear } of unusedSettings(mapping)) {
    clear();
    cleanUps.push(`The ${name} is dropped, since this kind of mapping has no use for it.`);
  }
  return cleanUps;
}

function reconcileWithFiles(mapping: Mapping, files: SaveContext['files']): Pick<PreparedSave, 'relaxed' | 'refusals'> {
  const result: Pick<PreparedSave, 'relaxed' | 'refusals'> = { relaxed: [], refusals: [] };
  const newest = files.at(-1);
  if (!newest) return result;
  for (const reference of usedColumns(mapping)) {
    const column = findColumn(mapping.columns, reference);
    if (!column || column.optional) continue;
    const presence = files.map((file) => fileColumnFor(file.columns, column) !== undefined);
    if (!presence.includes(true)) {
      const message = `No file of the source has a column ${quoted(column.name)}.${didYouMean(column.name, namesOf(newest.columns))}`;
      result.refusals.push(errorAt(`columns.${mapping.columns.indexOf(column)}`, 'missing_column', message));
    } else if (presence.includes(false) && presence.lastIndexOf(false) < presence.indexOf(true)) {
      column.optional = true;
      result.relaxed.push(`The column ${quoted(column.name)} becomes optional, because older files lack it.`);
    }
  }
  return result;
}

/** Save's clean-up and validation, storing nothing. The editor's Save and the copilot's cards both run this. */
export function prepareSave(draft: Mapping, { ontology, nameInUse, shared, files }: SaveContext): PreparedSave {
  const mapping = structuredClone(draft);
  const tidied = tidy(mapping);
  const reconciled = reconcileWithFiles(mapping, files);
  return {
    mapping,
    cleanUps: tidied,
    relaxed: reconciled.relaxed,
    refusals: [
      ...(nameInUse ? [errorAt('name', 'name_in_use', `Another mapping is named ${quoted(mapping.name)}.`)] : []),
      ...checkForm(mapping),
      ...checkAmong(mapping, ontology, shared),
      ...reconciled.refusals,
    ],
    misfits: checkFit(mapping, ontology),
  };
}
