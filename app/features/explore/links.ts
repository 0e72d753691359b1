export const entityLink = (entity: string): string => `/explore?${new URLSearchParams({ entity })}`;

/** Names and keys are any text, so they go in the query, where no character has a meaning of its own. */
export const nodeLink = (entity: string, key: readonly string[]): string =>
  `/explore/node?${new URLSearchParams([['entity', entity], ...key.map((part) => ['key', part])])}`;
