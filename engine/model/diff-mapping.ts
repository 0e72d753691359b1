import { eventKey, relationKey } from './check-mapping';
import { distinct, own } from './collections';
import { diffVaults } from './describe-vault';
import { sameDocument } from './document';
import {
  actionOf,
  type Column,
  fileTypeOf,
  isEnabled,
  type MappedEvent,
  type MappedNode,
  type Mapping,
  nodeWithId,
  overrideOf,
  type Relation,
  typeOf,
  type Value,
} from './mapping';
import { findColumn } from './names';
import { named } from './ontology';
import { assignedValue, ROLE_NAMES, ROLES, takesFormula } from './roles';
import { CHOICE_NAMES } from './settings';
import { counted, listed, quoted } from './wording';

const was = (before: string | undefined): string => (before ? ` (was ${quoted(before)})` : '');

const spelled = (value: Value | undefined): string | undefined => value?.column ?? value?.formula;

/** Each setting as a person would name it, with its value. */
const settingsOf = (mapping: Mapping): Record<string, string | undefined> => ({
  name: mapping.name,
  source: mapping.source,
  description: mapping.description,
  category: mapping.category,
  'mapping type': CHOICE_NAMES[typeOf(mapping)],
  'kind of correction': mapping.correction && CHOICE_NAMES[mapping.correction],
  'file type': CHOICE_NAMES[fileTypeOf(mapping)],
  override: CHOICE_NAMES[overrideOf(mapping)],
  'target group': mapping.targetGroup,
  ...Object.fromEntries(
    ROLES.map((role) => [
      takesFormula(role) ? ROLE_NAMES[role] : `${ROLE_NAMES[role]} column`,
      spelled(assignedValue(mapping, role)),
    ]),
  ),
  filter: mapping.filter,
  melting:
    mapping.melt &&
    `${mapping.melt.mode === 'include' ? '' : 'every column but '}${listed(mapping.melt.columns, 30) || 'none'}`,
});

function diffFields(before: Mapping, after: Mapping): string[] {
  const earlier = settingsOf(before);
  const fields = Object.entries(settingsOf(after)).flatMap(([setting, value]) => {
    const [then, now] = [earlier[setting] || undefined, value || undefined];
    if (then === now) return [];
    return [now ? `Set the ${setting} to ${quoted(now)}${was(then)}.` : `Clear the ${setting}${was(then)}.`];
  });
  return isEnabled(before) === isEnabled(after)
    ? fields
    : [...fields, `${isEnabled(after) ? 'Enable' : 'Disable'} the mapping.`];
}

function diffColumns(before: readonly Column[], after: readonly Column[]): string[] {
  const earlierOf = (column: Column): Column | undefined =>
    [column.name, ...(column.formerNames ?? [])].map((name) => named(before, name)).find(Boolean);
  const kept = new Set(after.map(earlierOf));
  const inOne = (verb: string, columns: Column[]): string[] => {
    const names = listed(columns.map(({ name }) => quoted(name)));
    return columns.length
      ? [`${verb} ${columns.length === 1 ? 'the column' : `${counted(columns.length, 'column')}:`} ${names}.`]
      : [];
  };
  return [
    ...inOne(
      'Add',
      after.filter((column) => !earlierOf(column)),
    ),
    ...inOne(
      'Remove',
      before.filter((column) => !kept.has(column)),
    ),
    ...after.flatMap((column) => {
      const earlier = earlierOf(column) ?? column;
      const name = quoted(column.name);
      return [
        earlier.name !== column.name &&
          `Rename the column ${quoted(earlier.name)} to ${name}; older files keep loading.`,
        !earlier.optional !== !column.optional &&
          `Make the column ${name} ${column.optional ? 'optional' : 'required in every file'}.`,
        earlier.type !== column.type &&
          `Set the type of the column ${name} to ${column.type ?? 'none'}${was(earlier.type)}.`,
      ].filter((sentence) => sentence !== false);
    }),
  ];
}

/** A node goes by its entity, unless an earlier node has that entity too. */
const labelOf = ({ nodes }: Mapping, node: MappedNode): string =>
  nodes.find(({ entity }) => entity === node.entity) === node ? node.entity : node.id;

export function describeAction(node: MappedNode): string {
  const action = actionOf(node);
  if (action !== 'match') return action === 'merge' ? 'found by key or created' : 'new for each record';
  if (!node.match) return 'matched by key';
  return `matched by ${node.match.property}${node.match.rule === 'ignore-case' ? ', ignoring case' : ''}`;
}

/** What changed from one state of a mapping to another, as sentences. */
export function diffMappings(before: Mapping, after: Mapping): string[] {
  type AnyValues = Record<string, Value & { type?: string }>;
  const diffValues = (owner: string, then: AnyValues = {}, now: AnyValues = {}): string[] =>
    distinct([...Object.keys(now), ...Object.keys(then)]).flatMap((property) => {
      const [old, current] = [own(then, property), own(now, property)];
      if (!current) return [`Unmap ${owner}.${property}${was(spelled(old))}.`];
      const target = `${owner}.${property}${current.type ? `, as ${current.type}` : ''}`;
      if (current.column === undefined)
        return sameDocument(old, current)
          ? []
          : [
              `Set ${target} to ${current.formula === undefined ? 'what records name' : `the formula ${quoted(current.formula)}`}${was(spelled(old))}.`,
            ];
      const column = findColumn(after.columns, current.column);
      const oldName = old?.column && (findColumn(before.columns, old.column)?.name ?? old.column);
      const isSame = oldName === (column?.name ?? current.column) || column?.formerNames?.includes(oldName ?? '');
      return isSame && old?.type === current.type
        ? []
        : [`Map ${quoted(current.column)} to ${target}${was(spelled(old))}.`];
    });

  const summary = (node: MappedNode): string => `${node.entity}, ${describeAction(node)}`;
  const diffNode = (node: MappedNode): string[] => {
    const earlier = nodeWithId(before, node.id);
    if (!earlier) return [`Add the node ${quoted(node.id)}: ${summary(node)}.`];
    return summary(earlier) === summary(node)
      ? []
      : [`Change the node ${quoted(node.id)} to ${summary(node)} (was ${summary(earlier)}).`];
  };
  const ends = ({ from, to, relationship }: Relation): string =>
    `${quoted(from)} to ${quoted(to)} with ${relationship}`;
  const relationIn = (mapping: Mapping, relation: Relation): Relation | undefined =>
    mapping.relations.find((other) => relationKey(other) === relationKey(relation));
  const eventIn = (mapping: Mapping, event: MappedEvent): MappedEvent | undefined =>
    mapping.events.find((other) => eventKey(other) === eventKey(event));
  const happening = ({ event, subject }: MappedEvent): string => `the event ${event} for ${quoted(subject)}`;
  const [oldSubject, subject] = [before.nodes[0]?.id, after.nodes[0]?.id];

  // The shape comes first, since a long list is shown cut short.
  const changes = [
    ...after.nodes.flatMap(diffNode),
    ...before.nodes
      .filter(({ id }) => !nodeWithId(after, id))
      .map(({ id, entity }) => `Remove the node ${quoted(id)} (${entity}).`),
    ...(oldSubject && subject && oldSubject !== subject
      ? [`Make ${quoted(subject)} the subject${was(oldSubject)}.`]
      : []),
    ...after.relations.filter((relation) => !relationIn(before, relation)).map((relation) => `Link ${ends(relation)}.`),
    ...before.relations
      .filter((relation) => !relationIn(after, relation))
      .map((relation) => `Remove the link from ${ends(relation)}.`),
    ...after.events.filter((event) => !eventIn(before, event)).map((event) => `Record ${happening(event)}.`),
    ...before.events.filter((event) => !eventIn(after, event)).map((event) => `Remove ${happening(event)}.`),
    ...after.nodes.flatMap((node) =>
      diffValues(labelOf(after, node), nodeWithId(before, node.id)?.properties, node.properties),
    ),
    ...after.relations.flatMap((relation) =>
      diffValues(relation.relationship, relationIn(before, relation)?.properties, relation.properties),
    ),
    ...after.events.flatMap((event) => diffValues(event.event, eventIn(before, event)?.properties, event.properties)),
    ...after.nodes.flatMap((node) =>
      diffValues(
        `the intermediate ${labelOf(after, node)}`,
        nodeWithId(before, node.id)?.intermediate,
        node.intermediate,
      ),
    ),
    ...diffValues('lookup', before.lookup?.properties, after.lookup?.properties),
    ...diffVaults(before, after),
    ...diffColumns(before.columns, after.columns),
    ...diffFields(before, after),
  ];
  return changes.length || sameDocument(before.columns, after.columns) ? changes : ['Update the columns’ details.'];
}
