import type { Mapping } from './mapping';
import type { Ontology } from './ontology';
import type { Source } from './source';

/** All that a data version is made from. A workspace and a project folder both come down to this. */
export interface Project {
  ontology: Ontology;
  mappings: Mapping[];
  sources: Source[];
}
