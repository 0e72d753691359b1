// Everything that the console and programs can ask of the services.

import { ADMINISTRATION } from './administration';
import { COPILOT } from './copilot';
import { GRAPH } from './graph';
import { LOADS } from './loads';
import { MODELLING } from './modelling';
import type { Download } from './operation';
import { SOURCES } from './sources';
export const SECTIONS = {
  Sources: SOURCES,
  'Ontology, mappings and rules': MODELLING,
  'Loads and versions': LOADS,
  'The graph and its outputs': GRAPH,
  Copilot: COPILOT,
  Administration: ADMINISTRATION,
};

export const OPERATIONS = { ...SOURCES, ...MODELLING, ...LOADS, ...GRAPH, ...COPILOT, ...ADMINISTRATION };

type Result<Name extends keyof typeof OPERATIONS> = Awaited<ReturnType<(typeof OPERATIONS)[Name]['run']>>;

/**
 * Of the operations that answer with JSON. The build makes the OpenAPI document's response schemas from it.
 * @public
 */
export type Results = {
  [Name in keyof typeof OPERATIONS as Result<Name> extends Download | Awaited<Promise<void>>
    ? never
    : Name]: Result<Name>;
};
