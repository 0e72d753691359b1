import { own, repeatedAt } from './collections';
import { errorAt, type Issue } from './issue';
import { isEnabled, isErasureList, type Mapping, nodeWithId } from './mapping';
import { normaliseName } from './names';
import { named, namesOf, type Ontology } from './ontology';
import {
  EMPTY_VAULT,
  hasParts,
  type Link,
  MELTED_NAMES,
  PART_NAMES,
  type PartKind,
  type Reference,
  type Satellite,
  vaultColumns,
} from './vault';
import { type Claim, claimsOf, columnNamesIn, entityOf, isLink, parentNamed } from './vault-tables';
import { didYouMean, listed, quoted } from './wording';

type Problem = [code: string, message: string] | false;

const unnamed = (name: string): Problem => !normaliseName(name) && ['no_name', 'needs a name with a letter or digit.'];

function repeatsColumn(mapping: Mapping, references?: readonly string[]): Problem {
  const names = columnNamesIn(mapping, references);
  const [index] = repeatedAt(names);
  return index !== undefined && ['duplicate_column', `has the column ${quoted(`${names[index]}`)} twice.`];
}

const tableProblems = (mapping: Mapping, { name, columns }: Reference): Problem[] => [
  unnamed(name),
  columns.length === 0 && ['no_columns', 'needs a column.'],
  repeatsColumn(mapping, columns),
];

function linkProblems(mapping: Mapping, link: Link, hubs: readonly string[]): Problem[] {
  const roles = (link.roles ?? link.hubs).map(normaliseName);
  const stranger = link.hubs.find((node) => !hubs.includes(node));
  return [
    unnamed(link.name),
    link.hubs.length < 2 && ['bad_link', 'needs two or more hubs.'],
    stranger !== undefined && [
      'not_a_hub',
      `refers to ${quoted(stranger)}, which is no hub of this mapping.${didYouMean(stranger, hubs)}`,
    ],
    (roles.length !== link.hubs.length || roles.includes('') || repeatedAt(roles).length > 0) && [
      'bad_link',
      'needs a different role for each of its hubs.',
    ],
    hubs.includes(link.name) && [
      'name_in_use',
      'has the name of a hub’s node, so a satellite could not tell them apart.',
    ],
    repeatsColumn(mapping, link.dependentChildren),
  ];
}

function satelliteProblems(mapping: Mapping, satellite: Satellite, parents: readonly string[]): Problem[] {
  const { parent, type, sequence } = satellite;
  return [
    ...tableProblems(mapping, satellite),
    !parentNamed(mapping, parent) && [
      'unknown_parent',
      `is about ${quoted(parent)}, which is no hub or link of this mapping.${didYouMean(parent, parents)}`,
    ],
    type === 'multi-active-delta' &&
      !sequence && ['no_sequence', 'needs a sequence column, which orders the rows of one key.'],
  ];
}

/** What is wrong with a mapping's vault whatever the ontology says. */
export function checkVaultForm(mapping: Mapping): Issue[] {
  const { vault = EMPTY_VAULT, nodes } = mapping;
  if (hasParts(vault) && isErasureList(mapping))
    return [
      errorAt(
        'vault',
        'bad_correction',
        'A list of deleted subjects cannot feed the vault, which would keep their keys.',
      ),
    ];
  const hubs = vault.hubs.map(({ node }) => node);
  const ids = nodes.map(({ id }) => id);
  const [sameHubs, sameLinks] = [repeatedAt(hubs), repeatedAt(namesOf(vault.links))];
  const issuesOf = <Part extends { name: string }>(
    kind: PartKind,
    parts: readonly Part[],
    problemsOf: (part: Part, index: number) => Problem[],
  ): Issue[] =>
    parts.flatMap((part, index) =>
      problemsOf(part, index).flatMap((problem) =>
        problem
          ? errorAt(
              `vault.${kind}.${index}`,
              problem[0],
              `The ${PART_NAMES[kind]} ${part.name && `${quoted(part.name)} `}${problem[1]}`,
            )
          : [],
      ),
    );
  return [
    ...issuesOf(
      'hubs',
      hubs.map((name) => ({ name })),
      ({ name }, index) => [
        !ids.includes(name) && ['unknown_node', `is no node of the mapping.${didYouMean(name, ids)}`],
        sameHubs.includes(index) && ['duplicate_hub', 'is listed twice.'],
      ],
    ),
    ...issuesOf('links', vault.links, (link, index) => [
      ...linkProblems(mapping, link, hubs),
      sameLinks.includes(index) && ['duplicate_link', 'is listed twice.'],
    ]),
    ...issuesOf('satellites', vault.satellites, (one) =>
      satelliteProblems(mapping, one, [...hubs, ...namesOf(vault.links)]),
    ),
    ...issuesOf('references', vault.references, (reference) => tableProblems(mapping, reference)),
    ...vaultColumns(vault)
      .filter(({ column }) => !mapping.melt && MELTED_NAMES.includes(column))
      .map(({ column, path, target }) =>
        errorAt(path, 'bad_melt', `The mapping melts no columns, so ${target} cannot have ${quoted(column)}.`),
      ),
  ];
}

/** Why the node cannot be a hub, if it cannot. */
export function whyNoHub(mapping: Mapping, id: string, { entities }: Ontology): string | undefined {
  const node = nodeWithId(mapping, id);
  const entity = node && named(entities, node.entity);
  if (!entity) return undefined;
  if (!entity.key?.length) return `The node ${quoted(id)} cannot be a hub, since ${entity.name} has no key.`;
  const unmapped = entity.key.filter((part) => !own(node.properties, part)).map(quoted);
  return unmapped.length ? `The hub ${quoted(id)} needs a column for ${listed(unmapped)}.` : undefined;
}

export const checkVaultFit = (mapping: Mapping, ontology: Ontology): Issue[] =>
  (mapping.vault?.hubs ?? []).flatMap(({ node }, index) => {
    const message = whyNoHub(mapping, node, ontology);
    return message ? errorAt(`vault.hubs.${index}`, 'bad_hub', message) : [];
  });

/** What those who share a table must agree on, in words. */
function outlineOf(claim: Claim): string {
  const { mapping } = claim;
  if (claim.kind === 'hub') return `the entity ${entityOf(mapping, claim.part.node)}`;
  if (claim.kind === 'reference') return `the columns ${columnNamesIn(mapping, claim.part.columns).join(', ')}`;
  if (claim.kind !== 'link') return '';
  const children = columnNamesIn(mapping, claim.part.dependentChildren).join(', ');
  return `the hubs ${claim.part.hubs.map((node) => entityOf(mapping, node)).join(', ')}${children && `, then ${children}`}`;
}

function clashOf(claim: Claim, other: Claim): string | undefined {
  const { table } = claim;
  const whose = other.mapping === claim.mapping ? 'this mapping' : quoted(other.mapping.name);
  if (claim.kind === 'satellite')
    return `${table} is fed by ${whose} already, and a satellite has one mapping. Choose another name.`;
  if (claim.kind === 'effectivity')
    return `${table} has a full load in ${whose} already, and a ${isLink(claim.parent) ? 'link' : 'hub'} has one for each source. Make this one a delta load.`;
  if (outlineOf(claim) !== outlineOf(other))
    return `${table} has ${outlineOf(other)} in ${whose}, but here ${outlineOf(claim)}.`;
  const [ours, theirs] = [claim, other].map((one) =>
    one.kind === 'link' ? one.part.roles?.map(normaliseName).join(', ') : undefined,
  );
  return ours && theirs && ours !== theirs
    ? `${table} has the roles ${theirs} in ${whose}, but here ${ours}.`
    : undefined;
}

/** Where the mapping's vault clashes with itself or with that of `others`. */
export function checkVaultAmong(mapping: Mapping, others: readonly Mapping[]): Issue[] {
  if (!mapping.vault) return [];
  const claims = claimsOf(mapping);
  const rivals = isEnabled(mapping) ? others.filter(isEnabled).flatMap(claimsOf) : [];
  const byTable = Map.groupBy([...rivals, ...claims], ({ table }) => table);
  return claims.flatMap((claim) => {
    const sharing = byTable.get(claim.table) ?? [];
    const message = sharing
      .slice(0, sharing.indexOf(claim))
      .map((other) => clashOf(claim, other))
      .find(Boolean);
    return message ? errorAt(`vault.${claim.at.join('.')}`, 'vault_clash', message) : [];
  });
}
