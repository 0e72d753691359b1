import { renameReferences } from '../formula/references';
import { eventKey, relationKey } from './check-mapping';
import { distinct, own } from './collections';
import { usedColumns } from './column-uses';
import { assignFields } from './document';
import { mappedValues } from './mapped-values';
import {
  type Column,
  fileTypeOf,
  type MappedEvent,
  type MappedNode,
  type Mapping,
  nodeWithId,
  type Relation,
  type TypedValues,
  type Value,
  type Values,
} from './mapping';
import type { MappingEdit } from './mapping-edit';
import { findColumn } from './names';
import { namesOf } from './ontology';
import { Refusal } from './refusal';
import { assignRole, ROLE_NAMES, takesFormula } from './roles';
import { fileTypesFor } from './settings';
import { hasParts, type Vault, withColumnsRenamed, withHubsOf } from './vault';
import { didYouMean, quoted } from './wording';

function columnOf(mapping: Mapping, reference: string): Column {
  const column = findColumn(mapping.columns, reference);
  if (column) return column;
  throw new Refusal(`There is no column ${quoted(reference)}.${didYouMean(reference, namesOf(mapping.columns))}`);
}

function nodeOf(mapping: Mapping, id: string): MappedNode {
  const node = nodeWithId(mapping, id);
  if (node) return node;
  const ids = mapping.nodes.map((known) => known.id);
  throw new Refusal(`The mapping has no node ${quoted(id)}.${didYouMean(id, ids)}`);
}

function relationOf(mapping: Mapping, link: Omit<Relation, 'properties'>): Relation {
  const relation = mapping.relations.find((candidate) => relationKey(candidate) === relationKey(link));
  if (relation) return relation;
  throw new Refusal(`The mapping has no ${link.relationship} from ${quoted(link.from)} to ${quoted(link.to)}.`);
}

function unmap(values: Values = {}, property: string): void {
  if (!own(values, property)) throw new Refusal(`${quoted(property)} is not mapped.`);
  delete values[property];
}

function eventOf(mapping: Mapping, happening: Omit<MappedEvent, 'properties'>): MappedEvent {
  const event = mapping.events.find((candidate) => eventKey(candidate) === eventKey(happening));
  if (event) return event;
  throw new Refusal(`The mapping has no event ${happening.event} for ${quoted(happening.subject)}.`);
}

const setVault = (mapping: Mapping, vault?: Vault): void =>
  assignFields(mapping, { vault: hasParts(vault) ? structuredClone(vault) : null });

/** Points all that reads the column at another name, or at nothing. A formula that loses its column is left for a person to mend. */
function redirectUses(mapping: Mapping, column: Column, name: string | null): void {
  const isIt = (reference: string): boolean => findColumn(mapping.columns, reference) === column;
  for (const { value, set } of mappedValues(mapping)) {
    if (value.column !== undefined && isIt(value.column)) set(name === null ? null : { column: name });
    if (value.formula && name !== null)
      set({ formula: renameReferences(value.formula, 'column', (old) => (isIt(old) ? name : old)) });
  }
  if (mapping.melt) mapping.melt.columns = mapping.melt.columns.flatMap((old) => (isIt(old) ? (name ?? []) : old));
  if (mapping.vault)
    setVault(
      mapping,
      withColumnsRenamed(mapping.vault, (old) => (isIt(old) ? name : old)),
    );
}

type Given = { column?: string | null; formula?: string };

function givenValue(mapping: Mapping, { column, formula }: Given): Value | null {
  if (formula !== undefined && column) throw new Refusal('Give either a column or a formula.');
  return formula !== undefined ? { formula } : column ? { column: columnOf(mapping, column).name } : null;
}

function neededValue(mapping: Mapping, given: Given): Value {
  const value = givenValue(mapping, given);
  if (!value) throw new Refusal('Give a column or a formula.');
  return value;
}

const withTyped = (
  mapping: Mapping,
  values: TypedValues = {},
  edit: Given & { property: string; type?: TypedValues[string]['type'] },
): TypedValues => ({
  ...values,
  [edit.property]: { ...givenValue(mapping, edit), type: edit.type ?? own(values, edit.property)?.type ?? 'text' },
});

/** The old name is kept as a former one, so that older files still load. */
function renameColumn(mapping: Mapping, column: Column, name: string, displayName = name): void {
  // The new name may have been detected as a column of its own already.
  const twin = mapping.columns.find((other) => other !== column && other.name === name);
  if (twin && !usedColumns(mapping).includes(name)) removeColumn(mapping, twin);
  redirectUses(mapping, column, name);
  const formerNames = distinct([column.name, ...(column.formerNames ?? [])]).filter((former) => former !== name);
  assignFields(column, { name, displayName, formerNames: formerNames.length ? formerNames : null });
}

function removeColumn(mapping: Mapping, column: Column): void {
  redirectUses(mapping, column, null);
  mapping.columns.splice(mapping.columns.indexOf(column), 1);
}

function configure(mapping: Mapping, { op: _, ...settings }: Extract<MappingEdit, { op: 'configure' }>): void {
  assignFields(mapping, { ...settings, type: settings.type ?? (settings.correction && 'correction') });
  if (mapping.type === 'correction') mapping.correction ??= 'insert';
  // A file type that was asked for stays, so that the check can say why it does not fit.
  if (!settings.fileType && !fileTypesFor(mapping).includes(fileTypeOf(mapping))) delete mapping.fileType;
  if (mapping.type !== 'correction') delete mapping.correction;
  if (mapping.type === 'regular') delete mapping.type;
  if (mapping.fileType === 'transactional-profile') delete mapping.fileType;
  if (!mapping.targetGroup) delete mapping.targetGroup;
}

function applyEdit(mapping: Mapping, edit: MappingEdit): void {
  switch (edit.op) {
    case 'set': {
      const { op: _, enabled, graph, ...fields } = edit;
      const melt = edit.melt && {
        ...edit.melt,
        columns: distinct(edit.melt.columns.map((column) => columnOf(mapping, column).name)),
      };
      assignFields(mapping, { ...fields, melt, enabled: enabled ? null : enabled, graph: graph ? null : graph });
      break;
    }
    case 'configure':
      configure(mapping, edit);
      break;
    case 'set_role':
      if (edit.formula !== undefined && !takesFormula(edit.role))
        throw new Refusal(`The ${ROLE_NAMES[edit.role]} must be a column.`);
      assignRole(mapping, edit.role, givenValue(mapping, edit));
      break;
    case 'add_column':
      mapping.columns.push({ ...edit.column });
      break;
    case 'update_column':
      assignFields(columnOf(mapping, edit.column), {
        type: edit.type,
        optional: edit.optional === false ? null : edit.optional,
      });
      break;
    case 'rename_column':
      renameColumn(mapping, columnOf(mapping, edit.column), edit.name, edit.displayName);
      break;
    case 'remove_column':
      removeColumn(mapping, columnOf(mapping, edit.column));
      break;
    case 'add_node':
      mapping.nodes.push({ id: edit.node, entity: edit.entity, properties: {} });
      applyEdit(mapping, { ...edit, op: 'update_node' });
      break;
    case 'update_node':
      assignFields(nodeOf(mapping, edit.node), {
        entity: edit.entity,
        action: edit.action === 'merge' ? null : edit.action,
        match: edit.match,
      });
      break;
    case 'make_subject':
      mapping.nodes.unshift(...mapping.nodes.splice(mapping.nodes.indexOf(nodeOf(mapping, edit.node)), 1));
      break;
    case 'remove_node':
      mapping.nodes.splice(mapping.nodes.indexOf(nodeOf(mapping, edit.node)), 1);
      mapping.relations = mapping.relations.filter(({ from, to }) => from !== edit.node && to !== edit.node);
      mapping.events = mapping.events.filter(({ subject }) => subject !== edit.node);
      setVault(mapping, withHubsOf(mapping.vault, mapping.nodes));
      break;
    case 'map_property':
      nodeOf(mapping, edit.node).properties[edit.property] = neededValue(mapping, edit);
      break;
    case 'unmap_property':
      unmap(nodeOf(mapping, edit.node).properties, edit.property);
      break;
    case 'set_intermediate':
      nodeOf(mapping, edit.node).intermediate = withTyped(mapping, nodeOf(mapping, edit.node).intermediate, edit);
      break;
    case 'remove_intermediate': {
      const owner = nodeOf(mapping, edit.node);
      unmap(owner.intermediate, edit.property);
      if (Object.keys(owner.intermediate ?? {}).length === 0) delete owner.intermediate;
      break;
    }
    case 'set_lookup_property':
      mapping.lookup = { ...mapping.lookup, properties: withTyped(mapping, mapping.lookup?.properties, edit) };
      break;
    case 'remove_lookup_property':
      unmap(mapping.lookup?.properties, edit.property);
      break;
    case 'add_relation':
      mapping.relations.push({ relationship: edit.relationship, from: edit.from, to: edit.to, properties: {} });
      break;
    case 'remove_relation':
      mapping.relations.splice(mapping.relations.indexOf(relationOf(mapping, edit)), 1);
      break;
    case 'map_relation_property':
      relationOf(mapping, edit).properties[edit.property] = neededValue(mapping, edit);
      break;
    case 'unmap_relation_property':
      unmap(relationOf(mapping, edit).properties, edit.property);
      break;
    case 'add_event':
      mapping.events.push({ event: edit.event, subject: edit.subject, properties: {} });
      break;
    case 'remove_event':
      mapping.events.splice(mapping.events.indexOf(eventOf(mapping, edit)), 1);
      break;
    case 'map_event_property':
      eventOf(mapping, edit).properties[edit.property] = neededValue(mapping, edit);
      break;
    case 'unmap_event_property':
      unmap(eventOf(mapping, edit).properties, edit.property);
      break;
    case 'set_vault':
      setVault(mapping, edit.vault);
      break;
  }
}

/** The mapping after the edits, in order. Refuses an edit that refers to something that is not there. */
export function applyEdits(mapping: Mapping, edits: readonly MappingEdit[]): Mapping {
  const edited = structuredClone(mapping);
  for (const edit of edits) applyEdit(edited, edit);
  return edited;
}
