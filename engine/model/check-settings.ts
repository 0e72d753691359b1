import { errorAt, type Issue, warningAt } from './issue';
import {
  actionOf,
  correctionOf,
  fileTypeOf,
  findsOnly,
  isErasureList,
  type Mapping,
  overrideOf,
  typeOf,
} from './mapping';
import { findColumn } from './names';
import { namesOf } from './ontology';
import {
  assignedRoles,
  assignedValue,
  assignRole,
  corrects,
  neededRoles,
  ROLE_NAMES,
  type Role,
  rolesFor,
} from './roles';
import { CHOICE_NAMES, canJoinGroup, canOverride, fileTypesFor } from './settings';
import { didYouMean, listed, quoted } from './wording';

interface Setting {
  path: string;
  name: string;
  clear(): void;
}

/** What the document sets although this kind of mapping never reads it. */
export function unusedSettings(mapping: Mapping): Setting[] {
  const field = (path: keyof Mapping, name: string, isUsed: boolean): Setting[] =>
    isUsed || mapping[path] === undefined ? [] : [{ path, name, clear: () => Reflect.deleteProperty(mapping, path) }];
  return [
    ...field('lookup', 'lookup’s key and properties', typeOf(mapping) === 'lookup'),
    ...field('graph', 'choice to feed the vault alone', typeOf(mapping) !== 'lookup' && !isErasureList(mapping)),
    ...field('override', 'override', canOverride(mapping)),
    ...field('targetGroup', 'target group', canJoinGroup(mapping)),
    ...assignedRoles(mapping)
      .filter(({ role }) => !rolesFor(mapping).includes(role) && role !== 'lookup.key')
      .map(({ role }) => ({
        path: role,
        name: `${ROLE_NAMES[role]} column`,
        clear: () => assignRole(mapping, role, null),
      })),
  ];
}

function whoNeeds(mapping: Mapping, role: Role): string {
  if (role === 'lookup.key') return 'A lookup';
  if (role === 'eventDate') return 'A mapping with events';
  if (role === 'recordPeriod') return `The override ${quoted(CHOICE_NAMES[overrideOf(mapping)])}`;
  return isErasureList(mapping) ? 'A list of deleted subjects' : `A ${CHOICE_NAMES[fileTypeOf(mapping)].toLowerCase()}`;
}

function checkNodes(mapping: Mapping): Issue[] {
  const [subject] = mapping.nodes;
  if (subject && isErasureList(mapping))
    return [errorAt('nodes', 'bad_correction', 'A list of deleted subjects has no nodes: its columns name them.')];
  if (subject && typeOf(mapping) === 'lookup')
    return [errorAt('nodes', 'bad_lookup', 'A lookup has no nodes, only a key and properties.')];
  const issues = mapping.nodes.flatMap((node, index) => {
    const message = `The node ${quoted(node.id)} must match, since this kind of mapping only finds nodes.`;
    return actionOf(node) === 'create' && findsOnly(mapping, node)
      ? [errorAt(`nodes.${index}.action`, 'wrong_action', message)]
      : [];
  });
  if (subject?.match && actionOf(subject) === 'match' && corrects(mapping)) {
    const message = `Corrections and deletes find their subject by its key, so ${quoted(subject.id)} cannot match on a property.`;
    issues.push(errorAt('nodes.0.match', 'bad_match', message));
  }
  return issues;
}

/** Whether the mapping's type, file type, correction and special columns go together. */
export function checkSettings(mapping: Mapping): Issue[] {
  const issues: Issue[] = [];
  if (typeOf(mapping) === 'correction' && !mapping.correction)
    issues.push(
      errorAt('correction', 'bad_correction', 'A correction mapping must say which kind of correction it is.'),
    );
  // Ignoring this would load a list of deletes as records.
  if (mapping.correction && !correctionOf(mapping))
    issues.push(
      errorAt('type', 'bad_correction', 'A mapping with a kind of correction must have the type “correction”.'),
    );
  if (!fileTypesFor(mapping).includes(fileTypeOf(mapping))) {
    const message = `This ${typeOf(mapping)} mapping cannot have the file type ${fileTypeOf(mapping)}. It takes ${listed(fileTypesFor(mapping))}.`;
    issues.push(errorAt('fileType', 'bad_file_type', message));
  }
  return [
    ...issues,
    ...neededRoles(mapping)
      .filter((role) => assignedValue(mapping, role) === undefined)
      .map((role) =>
        errorAt(role, 'missing_role', `${whoNeeds(mapping, role)} needs a column for the ${ROLE_NAMES[role]}.`),
      ),
    ...checkNodes(mapping),
    ...(fileTypeOf(mapping) === 'temporal' && mapping.recordIdColumn !== undefined
      ? [
          warningAt(
            'recordIdColumn',
            'erases_history',
            'A record id that comes back in each snapshot takes the node out of the earlier ones.',
          ),
        ]
      : []),
    ...(mapping.melt?.mode === 'include' && mapping.melt.columns.length === 0
      ? [errorAt('melt', 'bad_melt', 'Choose the columns to melt.')]
      : []),
    ...(mapping.melt?.mode === 'exclude' ? mapping.melt.columns : [])
      .filter((column) => !findColumn(mapping.columns, column))
      .map((column) =>
        errorAt(
          'melt',
          'unknown_column',
          `There is no column ${quoted(column)} to keep from melting.${didYouMean(column, namesOf(mapping.columns))}`,
        ),
      ),
    ...unusedSettings(mapping).map(({ path, name }) =>
      warningAt(path, 'unused_setting', `This kind of mapping has no use for the ${name}.`),
    ),
  ];
}
