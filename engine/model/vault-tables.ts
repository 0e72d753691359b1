// Which tables of the vault a mapping feeds, and what their columns are called.
import { compareText } from './collections';
import { isEnabled, type Mapping, nodeWithId } from './mapping';
import { distinctNames, findColumn, ignoringCase, normaliseName } from './names';
import { named, type Ontology } from './ontology';
import { EMPTY_VAULT, type Hub, type Link, MELTED_NAMES, type PartKind, type Reference, type Satellite } from './vault';

/** What the rows of a satellite are about. */
export type Parent = Hub | Link;

export const isLink = (parent: Parent): parent is Link => 'hubs' in parent;

/** One mapping's share in one table. */
export type Claim = {
  table: string;
  mapping: Mapping;
  /** Where its part is in the mapping's vault. */
  at: [PartKind, number];
  /** The tables that it refers to. */
  parents: string[];
} & (
  | { kind: 'hub'; part: Hub }
  | { kind: 'link'; part: Link }
  | { kind: 'satellite'; part: Satellite; parent: Parent }
  | { kind: 'effectivity'; parent: Parent }
  | { kind: 'reference'; part: Reference }
);

export type VaultKind = Claim['kind'];

export const entityOf = (mapping: Mapping, node: string): string => nodeWithId(mapping, node)?.entity ?? node;

export const parentNamed = ({ vault = EMPTY_VAULT }: Mapping, name: string): Parent | undefined =>
  vault.hubs.find(({ node }) => node === name) ?? named(vault.links, name);

/** By their names in the mapping, however the part spells them. */
export const columnNamesIn = ({ columns }: Mapping, references: readonly string[] = []): string[] =>
  references.map((reference) =>
    MELTED_NAMES.includes(reference) ? reference : (findColumn(columns, reference)?.name ?? reference),
  );

export const vaultTableName = (prefix: string, ...names: string[]): string =>
  [prefix, ...names.map(normaliseName)].join('_');

export function claimsOf(mapping: Mapping): Claim[] {
  const { hubs, links, satellites, references } = mapping.vault ?? EMPTY_VAULT;
  const nameOf = (parent: Parent): string => (isLink(parent) ? parent.name : entityOf(mapping, parent.node));
  const tableOf = (parent: Parent): string => vaultTableName(isLink(parent) ? 'link' : 'hub', nameOf(parent));
  const effectivity = (parent: Parent, at: Claim['at']): Claim[] =>
    parent.load === 'full'
      ? [
          {
            kind: 'effectivity',
            table: vaultTableName('eff', nameOf(parent), mapping.source),
            mapping,
            at,
            parent,
            parents: [tableOf(parent)],
          },
        ]
      : [];
  return [
    ...hubs.map(
      (part, index): Claim => ({ kind: 'hub', table: tableOf(part), mapping, at: ['hubs', index], part, parents: [] }),
    ),
    ...links.map((part, index): Claim => {
      const parents = part.hubs.map((node) => tableOf({ node }));
      return { kind: 'link', table: tableOf(part), mapping, at: ['links', index], part, parents };
    }),
    ...satellites.flatMap((part, index): Claim[] => {
      const parent = parentNamed(mapping, part.parent);
      if (!parent) return [];
      const table = vaultTableName('sat', nameOf(parent), part.name);
      return [
        { kind: 'satellite', table, mapping, at: ['satellites', index], part, parent, parents: [tableOf(parent)] },
      ];
    }),
    ...hubs.flatMap((hub, index) => effectivity(hub, ['hubs', index])),
    ...links.flatMap((link, index) => effectivity(link, ['links', index])),
    ...references.map(
      (part, index): Claim => ({
        kind: 'reference',
        table: vaultTableName('ref', part.name),
        mapping,
        at: ['references', index],
        part,
        parents: [],
      }),
    ),
  ];
}

export interface VaultShape {
  name: string;
  kind: VaultKind;
  /** Without `load_dts` and `record_source`, which come last. */
  columns: string[];
  parents: string[];
  claims: Claim[];
}

export const LOAD_COLUMNS = ['load_dts', 'record_source'];

/** The unknown record and the error record, which a reference table does without. */
export const ghostCount = (kind: VaultKind): number => (kind === 'reference' ? 0 : 2);
/** A satellite's view adds the first, and reading a stored table the second. */
const RESERVED = [...LOAD_COLUMNS, 'load_end_dts', 'file_row_number'];

/** What a link's `_hk` columns are called: as a mapping says, or else after the first mapping's nodes. */
export function rolesOf(claims: readonly Claim[]): string[] {
  const links = claims.flatMap((claim) => (claim.kind === 'link' ? claim.part : []));
  return links.find(({ roles }) => roles)?.roles ?? links[0]?.hubs ?? [];
}

function ownColumns(claims: readonly Claim[], { entities }: Ontology): string[] {
  const claim = claims[0] as Claim;
  const { mapping } = claim;
  switch (claim.kind) {
    case 'hub':
      return ['hk', ...(named(entities, entityOf(mapping, claim.part.node))?.key ?? [])];
    case 'link':
      return [
        'hk',
        ...rolesOf(claims).map((role) => `${normaliseName(role)}_hk`),
        ...columnNamesIn(mapping, claim.part.dependentChildren),
      ];
    case 'satellite':
      return ['hk', 'hashdiff', ...columnNamesIn(mapping, claim.part.columns)];
    case 'effectivity':
      return ['hk', 'present'];
    case 'reference':
      return columnNamesIn(mapping, claim.part.columns);
  }
}

const KIND_ORDER: VaultKind[] = ['hub', 'link', 'satellite', 'effectivity', 'reference'];

/** The vault that the enabled mappings feed together. */
export function vaultShapes(mappings: readonly Mapping[], ontology: Ontology): VaultShape[] {
  const claims = mappings
    .filter(isEnabled)
    .toSorted((a, b) => compareText(a.name, b.name))
    .flatMap(claimsOf);
  return [...Map.groupBy(claims, ({ table }) => table)]
    .map(([name, own]) => {
      const { kind, parents } = own[0] as Claim;
      const columns = distinctNames([...RESERVED, ...ownColumns(own, ontology)], ignoringCase);
      return { name, kind, parents, claims: own, columns: columns.slice(RESERVED.length) };
    })
    .sort((a, b) => KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) || compareText(a.name, b.name));
}
