// A whole vault from a mapping: a node is a hub, a relation a link, and the other columns are satellites.
import { checkVaultAmong, whyNoHub } from '../model/check-vault';
import { distinct, own } from '../model/collections';
import { columnsIn, vaultColumnsIn } from '../model/column-uses';
import { isLookup } from '../model/lookups';
import { fileTypeOf, type Mapping, type Relation, type Values } from '../model/mapping';
import { freeName, normaliseName } from '../model/names';
import { named, namesOf, type Ontology } from '../model/ontology';
import { Refusal } from '../model/refusal';
import { corrects, roleValue } from '../model/roles';
import {
  EMPTY_VAULT,
  hasParts,
  type Link,
  MELTED_CELL,
  MELTED_COLUMN,
  MELTED_NAMES,
  type PartKind,
  type Vault,
  vaultColumns,
} from '../model/vault';
import { claimsOf, columnNamesIn, rolesOf, vaultTableName } from '../model/vault-tables';

const TIME_ROLES = ['eventDate', 'timestampColumn', 'recordPeriod'] as const;

/** The columns of a record. Melted ones are its header and cell, so that a later file's new ones are kept too. */
function recordColumns(mapping: Mapping): string[] {
  const { melt, columns } = mapping;
  if (!melt) return namesOf(columns);
  const listed = columnNamesIn(mapping, melt.columns);
  return [...namesOf(columns).filter((name) => listed.includes(name) === (melt.mode === 'exclude')), ...MELTED_NAMES];
}

/** Keeps what the mapping's vault has, and adds the rest. `others` are the mappings that it must agree with. */
export function deriveVault(mapping: Mapping, ontology: Ontology, others: readonly Mapping[]): Vault {
  if (mapping.type === 'correction')
    throw new Refusal(
      'The vault keeps what was delivered, and takes no corrections. Derive it from the mapping that this one corrects.',
    );
  let vault = mapping.vault ?? EMPTY_VAULT;
  const withPart = <Kind extends PartKind>(kind: Kind, part: Vault[Kind][number]): Mapping => ({
    ...mapping,
    enabled: true,
    vault: { ...vault, [kind]: [...vault[kind], part] },
  });
  const clashes = <Kind extends PartKind>(kind: Kind, part: Vault[Kind][number]): boolean =>
    checkVaultAmong(withPart(kind, part), others).some(({ path }) => path === `vault.${kind}.${vault[kind].length}`);
  const add = <Kind extends PartKind>(kind: Kind, part: Vault[Kind][number]): void => {
    vault = withPart(kind, part).vault as Vault;
  };
  const addNamed = <Kind extends Exclude<PartKind, 'hubs'>>(kind: Kind, part: Vault[Kind][number]): string => {
    const isTaken = (name: string): boolean =>
      clashes(kind, { ...part, name }) ||
      (kind === 'links' && [...namesOf(vault.links), ...mapping.nodes.map(({ id }) => id)].includes(name));
    const name = freeName(normaliseName(part.name) || 'data', isTaken);
    add(kind, { ...part, name });
    return name;
  };
  const read = (values: Values, only?: readonly string[]): string[] =>
    distinct(
      columnNamesIn(
        mapping,
        Object.entries(values).flatMap(([name, value]) => (!only || only.includes(name) ? vaultColumnsIn(value) : [])),
      ),
    );

  const isComplete = fileTypeOf(mapping) === 'temporal' && !mapping.eventDate && !corrects(mapping);
  const [subject] = mapping.nodes;
  const keyed = mapping.nodes.filter(
    ({ id, entity }) => named(ontology.entities, entity) && !whyNoHub(mapping, id, ontology),
  );
  for (const { id: node } of keyed.filter(({ id }) => !vault.hubs.some((hub) => hub.node === id))) {
    const isFull = node === subject?.id && isComplete && !clashes('hubs', { node, load: 'full' });
    add(
      'hubs',
      node === subject?.id ? { node, load: isFull ? 'full' : 'delta' } : { node, load: 'delta', expectNullKey: true },
    );
  }

  const linkFor = ({ relationship, from, to, properties }: Relation): string | undefined => {
    const hubs = [from, to];
    if (from === to || !hubs.every((node) => keyed.some(({ id }) => id === node))) return undefined;
    const name = normaliseName(relationship);
    const present = vault.links.find(
      (link) => [link.name, link.name.replace(/_\d+$/, '')].includes(name) && link.hubs.join('\0') === hubs.join('\0'),
    );
    if (present) return present.name;
    const children = read(properties, named(ontology.relationships, relationship)?.key ?? []);
    const link: Link = { name, hubs, ...(children.length > 0 && { dependentChildren: children }), load: 'delta' };
    const roles = rolesOf(others.flatMap(claimsOf).filter(({ table }) => table === vaultTableName('link', name)));
    const shared = roles.length && !clashes('links', link) ? { ...link, roles } : link;
    const full: Link = { ...shared, load: 'full' };
    return addNamed('links', isComplete && hubs.includes(subject?.id ?? '') && !clashes('links', full) ? full : shared);
  };
  const owners = [
    ...keyed.map(({ id, properties }) => ({ parent: id as string | undefined, columns: read(properties) })),
    ...mapping.relations.map((relation) => ({ parent: linkFor(relation), columns: read(relation.properties) })),
  ].filter((owner): owner is { parent: string; columns: string[] } => owner.parent !== undefined);

  const placed = new Set([
    ...keyed.flatMap(({ entity, properties }) =>
      read(
        properties,
        named(ontology.entities, entity)?.key?.filter((part) => !own(properties, part)?.formula),
      ),
    ),
    ...columnNamesIn(mapping, [...vaultColumns(vault).map(({ column }) => column), mapping.tenantColumn ?? '']),
  ]);
  const owned = new Set(
    owners.flatMap(({ columns }) => (columns.includes(MELTED_CELL) ? [...columns, MELTED_COLUMN] : columns)),
  );
  const rest = recordColumns(mapping).filter((column) => !owned.has(column));
  // A row that only finds its nodes is about the link between them.
  const isAboutLink = subject?.action === 'match' && mapping.relations.length > 0;
  const main =
    (isAboutLink && owners[keyed.length]) ||
    owners.find(({ parent }) => parent === subject?.id) ||
    owners[keyed.length];
  // Several rows of a batch may be about one key, and a descriptive satellite would keep only the last.
  const times = columnNamesIn(
    mapping,
    TIME_ROLES.flatMap((role) => columnsIn(roleValue(mapping, role) ?? {})),
  );
  const isLog = fileTypeOf(mapping) === 'transactional-log' && !mapping.melt;
  const isOwnRow = isAboutLink || main?.parent === subject?.id;
  const keyedByHeader = keyed
    .filter(({ entity, properties }) => read(properties, named(ontology.entities, entity)?.key).includes(MELTED_COLUMN))
    .map(({ id }) => id);
  for (const owner of owners) {
    const unplaced = [...owner.columns, ...(owner === main ? rest : [])].filter((column) => !placed.has(column));
    // A melted cell means nothing without its header, so that goes where the cell does.
    const hasCell = unplaced.includes(MELTED_CELL);
    const needsHeader = hasCell && !named(vault.links, owner.parent)?.dependentChildren?.includes(MELTED_COLUMN);
    const columns = unplaced.flatMap((column) =>
      column === MELTED_CELL && needsHeader ? [MELTED_COLUMN, column] : column,
    );
    const variesByHeader = columns.includes(MELTED_COLUMN) && !keyedByHeader.includes(owner.parent);
    const hasSeveral = times.length > 0 || variesByHeader || (owner === main && (isLog || !isOwnRow));
    if (columns.length)
      addNamed('satellites', {
        name: mapping.source,
        parent: owner.parent,
        ...(hasSeveral && { type: 'multi-active-standard' }),
        columns: distinct([...columns, ...times]),
      });
  }
  const homeless = main ? [] : recordColumns(mapping).filter((column) => column !== mapping.tenantColumn);
  if (homeless.length && vault.references.length === 0 && (isLookup(mapping) || subject))
    addNamed('references', { name: mapping.name, columns: homeless });
  if (!hasParts(vault)) throw new Refusal('There is nothing to derive a vault from yet. Add a node, and map its key.');
  return vault;
}
