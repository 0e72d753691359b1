import { sameDocument } from './document';
import type { Mapping } from './mapping';
import { SATELLITE_NAMES } from './vault';
import { type Claim, claimsOf, columnNamesIn, type Parent } from './vault-tables';
import { listed, quoted } from './wording';

export interface DescribedPart extends Pick<Claim, 'table' | 'at'> {
  /** What it is made from, in words. */
  details: string;
}

const loadOf = ({ load = 'delta' }: Parent): string => `${load} load`;

function detailsOf(claim: Exclude<Claim, { kind: 'effectivity' }>): string {
  const columns = (references?: string[]): string => listed(columnNamesIn(claim.mapping, references), 30);
  switch (claim.kind) {
    case 'hub':
      return `the key of ${quoted(claim.part.node)}; ${loadOf(claim.part)}${claim.part.expectNullKey ? '; may be blank' : ''}`;
    case 'link': {
      const { hubs, roles, dependentChildren } = claim.part;
      const ends = hubs.map((node, index) =>
        roles && roles[index] !== node ? `${quoted(node)} as ${roles[index]}` : quoted(node),
      );
      return `${listed(ends)}${dependentChildren?.length ? `, with ${columns(dependentChildren)}` : ''}; ${loadOf(claim.part)}`;
    }
    case 'satellite': {
      const { type = 'descriptive', sequence } = claim.part;
      return `${columns(claim.part.columns)}; ${SATELLITE_NAMES[type]}${sequence ? `, ordered by ${sequence}` : ''}`;
    }
    case 'reference':
      return columns(claim.part.columns);
  }
}

export const describeVault = (mapping: Mapping): DescribedPart[] =>
  claimsOf(mapping).flatMap((claim) =>
    claim.kind === 'effectivity' ? [] : { table: claim.table, at: claim.at, details: detailsOf(claim) },
  );

export function diffVaults(before: Mapping, after: Mapping): string[] {
  const [then, now] = [describeVault(before), describeVault(after)];
  const lacking = (parts: DescribedPart[], others: DescribedPart[]): DescribedPart[] =>
    parts.filter(({ table, details }) => !others.some((other) => other.table === table && other.details === details));
  const [gone, added] = [lacking(then, now), lacking(now, then)];
  const changes = [
    ...added.map(({ table, details }) =>
      gone.some((old) => old.table === table) ? `Change ${table} to ${details}.` : `Feed ${table} from ${details}.`,
    ),
    ...gone
      .filter(({ table }) => !added.some((next) => next.table === table))
      .map(({ table, details }) => `Stop feeding ${table} from ${details}.`),
  ];
  return [
    ...(changes.length || sameDocument(before.vault?.satellites, after.vault?.satellites)
      ? changes
      : ['Change the columns of a satellite.']),
    ...((before.graph === false) === (after.graph === false)
      ? []
      : [after.graph === false ? 'Feed the vault alone.' : 'Feed the graph too.']),
  ];
}
