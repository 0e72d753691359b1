import type { Mapping } from './mapping';
import type { Ontology } from './ontology';
import type { Rule } from './rules';
import type { Source } from './source';
import type { VaultSettings } from './vault';

/** All that a data version is made from. A workspace and a project folder both come down to this. */
export interface Project {
  ontology: Ontology;
  mappings: Mapping[];
  sources: Source[];
  rules?: Rule[];
  /** What a mapping's tenant column must hold. */
  tenantCode?: string;
  vault?: VaultSettings;
  /** Mappings that read their source as it once was: deleted ones, and those of a category that is not being loaded. */
  frozen?: { mapping: string; formerName: string; source: Source }[];
}
