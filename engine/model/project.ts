import { documentObject } from './document';
import type { Mapping } from './mapping';
import { nameSchema } from './names';
import type { Ontology } from './ontology';
import type { Source, SourceFile } from './source';

export const projectSettingsSchema = documentObject({ tenantCode: nameSchema.optional() });

/** All that a data version is made from. A workspace and a project folder both come down to this. */
export interface Project {
  ontology: Ontology;
  mappings: Mapping[];
  sources: Source[];
  /** What a mapping's tenant column must hold. */
  tenantCode?: string;
  /** Mappings that read only these of their source's files, and stay as they were: deleted ones, or another category's. */
  frozenFiles?: { mapping: string; files: SourceFile[] }[];
}
