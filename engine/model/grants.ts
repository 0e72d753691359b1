// Every page imports this, so its schema, and with that Zod, is in role-schema.ts.
export const ACCESS_LEVELS = ['none', 'read', 'write'] as const;

export type Access = (typeof ACCESS_LEVELS)[number];
export type Grant = 'ontology' | 'sources' | 'data';
export type Grants = { [Name in Grant]: Access };

export const ALL_GRANTS: Grants = { ontology: 'write', sources: 'write', data: 'write' };

export const GRANT_NAMES: Record<Grant, string> = { ontology: 'ontology', sources: 'data sources', data: 'data' };

export const allows = (grants: Grants, grant: Grant, level: Access): boolean =>
  ACCESS_LEVELS.indexOf(grants[grant]) >= ACCESS_LEVELS.indexOf(level);

export const lacksGrant = (grant: Grant, level: Access): string =>
  `You need ${level} access to ${GRANT_NAMES[grant]} for that. An administrator can grant it.`;

export interface Role {
  isAdmin: boolean;
  grants: Grants;
}

const grantsOf = ({ isAdmin, grants }: Role): Grants => (isAdmin ? ALL_GRANTS : grants);

/** What both roles may do. */
export function sharedRole(a: Role, b: Role = a): Role {
  const lower = (grant: Grant): Access => grantsOf(allows(grantsOf(a), grant, grantsOf(b)[grant]) ? b : a)[grant];
  return {
    isAdmin: a.isAdmin && b.isAdmin,
    grants: { ontology: lower('ontology'), sources: lower('sources'), data: lower('data') },
  };
}

export function describeRole({ isAdmin, grants }: Role): string {
  if (isAdmin) return 'administrator';
  const given = (Object.keys(GRANT_NAMES) as Grant[]).filter((grant) => grants[grant] !== 'none');
  return given.map((grant) => `${grants[grant]} ${GRANT_NAMES[grant]}`).join(', ') || 'no access';
}
