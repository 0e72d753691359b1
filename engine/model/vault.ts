// The part of a mapping that feeds a Data Vault, and the settings of its hashes.
import { z } from 'zod';
import { distinct, own } from './collections';
import { documentObject } from './document';
import { LIMITS } from './limits';
import { nameSchema } from './names';

export const SATELLITE_TYPES = ['descriptive', 'multi-active-standard', 'multi-active-delta'] as const;
export type SatelliteType = (typeof SATELLITE_TYPES)[number];

const load = z.enum(['delta', 'full']).optional();
const columns = z.array(z.string()).max(LIMITS.columns);
const nodeIds = z.array(nameSchema).max(LIMITS.nodesPerMapping);
const listOf = <Schema extends z.ZodType>(part: Schema): z.ZodDefault<z.ZodArray<Schema>> =>
  z.array(part).max(LIMITS.nodesPerMapping).default([]);

export const vaultSchema = documentObject({
  hubs: listOf(documentObject({ node: nameSchema, load, expectNullKey: z.boolean().optional() })),
  links: listOf(
    documentObject({
      name: nameSchema,
      hubs: nodeIds,
      roles: nodeIds.optional(),
      dependentChildren: columns.optional(),
      load,
    }),
  ),
  satellites: listOf(
    documentObject({
      name: nameSchema,
      parent: nameSchema,
      type: z.enum(SATELLITE_TYPES).optional(),
      columns,
      sequence: z.string().optional(),
    }),
  ),
  references: listOf(documentObject({ name: nameSchema, columns })),
});

export type Vault = z.infer<typeof vaultSchema>;
export type PartKind = keyof Vault;
export type Hub = Vault['hubs'][number];
export type Link = Vault['links'][number];
export type Satellite = Vault['satellites'][number];
export type Reference = Vault['references'][number];
export type Part = Hub | Link | Satellite | Reference;

export const EMPTY_VAULT: Vault = { hubs: [], links: [], satellites: [], references: [] };

/** What a part can name beside the columns of a mapping that melts: each record's header, and its cell. */
export const [MELTED_COLUMN, MELTED_CELL] = ['_melted_column', '_melted_cell'];
const MELTED_FORMULAS = { [MELTED_COLUMN]: 'meltColumns()', [MELTED_CELL]: 'column(meltColumns())' };
export const MELTED_NAMES = Object.keys(MELTED_FORMULAS);

/** What a part's column reads. */
export function vaultValue(column: string): { column?: string; formula?: string } {
  const formula = own(MELTED_FORMULAS, column);
  return formula ? { formula } : { column };
}

export const PART_NAMES: Record<PartKind, string> = {
  hubs: 'hub',
  links: 'link',
  satellites: 'satellite',
  references: 'reference table',
};

export const PART_KINDS = Object.keys(PART_NAMES) as PartKind[];

export const SATELLITE_NAMES: Record<SatelliteType, string> = {
  descriptive: 'descriptive',
  'multi-active-standard': 'multi-active, every load',
  'multi-active-delta': 'multi-active, on change',
};

export const vaultSettingsSchema = documentObject({
  hash: z.enum(['md5', 'sha256']).optional(),
  /** Keys are hashed in upper case, as an existing vault may have them. */
  upperCaseKeys: z.boolean().optional(),
});

export type VaultSettings = z.infer<typeof vaultSettingsSchema>;

export const hasParts = (vault: Vault | undefined): vault is Vault =>
  vault !== undefined && PART_KINDS.some((kind) => vault[kind].length > 0);

export const hasFullLoad = ({ hubs, links }: Vault = EMPTY_VAULT): boolean =>
  [...hubs, ...links].some(({ load }) => load === 'full');

/** Without what hangs on a hub or link that it does not have. Undefined if nothing is left. */
export function withoutOrphans(vault: Vault): Vault | undefined {
  const hubs = new Set(vault.hubs.map(({ node }) => node));
  const links = vault.links.filter((link) => link.hubs.every((node) => hubs.has(node)));
  const parents = new Set([...hubs, ...links.map(({ name }) => name)]);
  const kept = { ...vault, links, satellites: vault.satellites.filter(({ parent }) => parents.has(parent)) };
  return hasParts(kept) ? kept : undefined;
}

export const withHubsOf = (vault: Vault | undefined, nodes: readonly { id: string }[]): Vault | undefined =>
  vault && withoutOrphans({ ...vault, hubs: vault.hubs.filter(({ node }) => nodes.some(({ id }) => id === node)) });

/** With the part in place of the one at `index`, or last. A node that it names becomes a hub, and a link's satellites follow its name. */
export function withPart(vault: Vault, kind: PartKind, part: Part, index = vault[kind].length): Vault {
  const next: Vault = { ...vault, [kind]: (vault[kind] as Part[]).toSpliced(index, 1, part) };
  const [before, after] = kind === 'links' ? [vault.links[index]?.name, (part as Link).name] : [];
  const satellites = next.satellites.map((one) => (after && one.parent === before ? { ...one, parent: after } : one));
  const wanted =
    'hubs' in part
      ? part.hubs
      : 'parent' in part && !next.links.some(({ name }) => name === part.parent)
        ? [part.parent]
        : [];
  const added = distinct(wanted).filter((id) => id && !next.hubs.some(({ node }) => node === id));
  return { ...next, satellites, hubs: [...next.hubs, ...added.map((node) => ({ node }))] };
}

/** What hangs on it goes too. */
export const withoutPart = (vault: Vault, kind: PartKind, index: number): Vault =>
  withoutOrphans({ ...vault, [kind]: (vault[kind] as Part[]).toSpliced(index, 1) }) ?? EMPTY_VAULT;

/** `rename` gives each column's new name, or null to take it out. */
export function withColumnsRenamed(vault: Vault, rename: (column: string) => string | null): Vault {
  const renamed = (names: readonly string[]): string[] => names.flatMap((name) => rename(name) ?? []);
  const withOwn = <T extends Reference>(parts: readonly T[]): T[] =>
    parts
      .map((part) => ({ ...part, columns: renamed(part.columns) }))
      .filter((part, index) => part.columns.length > 0 || parts[index]?.columns.length === 0);
  return {
    hubs: vault.hubs,
    links: vault.links.map((link) => ({
      ...link,
      dependentChildren: link.dependentChildren && renamed(link.dependentChildren),
    })),
    satellites: withOwn(vault.satellites).map((one) => ({
      ...one,
      sequence: one.sequence && (rename(one.sequence) ?? undefined),
    })),
    references: withOwn(vault.references),
  };
}

/** Each column that a part names itself. A hub reads its node's key. */
export function vaultColumns({
  links,
  satellites,
  references,
}: Vault): { column: string; path: string; target: string }[] {
  const of = <T extends { name: string }>(
    kind: PartKind,
    parts: readonly T[],
    read: (part: T) => readonly string[],
  ): ReturnType<typeof vaultColumns> =>
    parts.flatMap((part, index) =>
      read(part).map((column) => ({
        column,
        path: `vault.${kind}.${index}`,
        target: `the ${PART_NAMES[kind]} ${part.name}`,
      })),
    );
  return [
    ...of('links', links, ({ dependentChildren = [] }) => dependentChildren),
    ...of('satellites', satellites, ({ columns, sequence }) =>
      sequence && !columns.includes(sequence) ? [...columns, sequence] : columns,
    ),
    ...of('references', references, ({ columns }) => columns),
  ];
}
