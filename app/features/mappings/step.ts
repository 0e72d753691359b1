import type { Mapping } from '~/engine/model/mapping';
import type { MappingEdit } from '~/engine/model/mapping-edit';
import type { Ontology } from '~/engine/model/ontology';

/** What each step of the editor works with. The form changes a mapping by the same edits as the copilot. */
export interface StepProps {
  mapping: Mapping;
  ontology: Ontology;
  edit(...edits: MappingEdit[]): void;
}
