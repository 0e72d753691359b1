/** A few nodes of a graph, and the edges between them. */
export interface Picture {
  nodes: PicturedNode[];
  edges: { relationship: string; from: string; to: string }[];
}

export interface PicturedNode {
  id: string;
  entity: string;
  key: string[];
  label: string;
}

export const pictured = (entity: string, key: string[], label = key.join(' ')): PicturedNode => ({
  id: encodeURIComponent(JSON.stringify([entity, key])),
  entity,
  key,
  label,
});
