import type { Mapping } from './mapping';
import type { Ontology } from './ontology';
import type { Source, SourceFile } from './source';

/** All that a data version is made from. A workspace and a project folder both come down to this. */
export interface Project {
  ontology: Ontology;
  mappings: Mapping[];
  sources: Source[];
  /** Mappings that read only these of their source's files: deleted ones, which stay as they were. */
  frozenFiles?: { mapping: string; files: SourceFile[] }[];
}
