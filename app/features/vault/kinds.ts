import type { VaultKind } from '~/engine/model/vault-tables';
import type { TableKind } from '~/engine/model/version';

export const KIND_NAMES: Record<VaultKind | TableKind, string> = {
  hub: 'Hub',
  link: 'Link',
  satellite: 'Satellite',
  effectivity: 'Effectivity satellite',
  reference: 'Reference table',
  nodes: 'Nodes',
  edges: 'Relationships',
  events: 'Events',
};
