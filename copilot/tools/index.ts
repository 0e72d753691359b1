import { addColumns } from './add-columns';
import { configureMapping, recommendType, recordEvent } from './configure';
import { proposeVault } from './derive-vault';
import { removeColumn, unmapColumn } from './drop-column';
import { editMapping, editOntology } from './edit';
import { fixCells } from './fix-cells';
import { linkNodes } from './link-nodes';
import { connectLookup, editRules, listRules, makeLookup } from './lookups';
import { mapColumn } from './map-column';
import { mapFile, proposeOntology } from './map-file';
import { checkMappingTool, describeFile, explainMapping, listMappings, searchOntology } from './read';
import { removePart } from './remove-part';
import { explainFormulas, shapeRecords, writeFormula } from './shape';
import { proposeAction, repairMapping } from './steward';

export const TOOLS = {
  map_column: mapColumn,
  unmap_column: unmapColumn,
  remove_column: removeColumn,
  link_nodes: linkNodes,
  remove_part: removePart,
  configure_mapping: configureMapping,
  recommend_file_type: recommendType,
  record_event: recordEvent,
  write_formula: writeFormula,
  shape_records: shapeRecords,
  explain_formula: explainFormulas,
  fix_cells: fixCells,
  connect_lookup: connectLookup,
  edit_rules: editRules,
  list_rules: listRules,
  derive_vault: proposeVault,
  edit_mapping: editMapping,
  explain_mapping: explainMapping,
  check_mapping: checkMappingTool,
  repair_mapping: repairMapping,
  list_mappings: listMappings,
  propose_action: proposeAction,
  search_ontology: searchOntology,
  edit_ontology: editOntology,
  // These come and go with the file, and are last so that a server's prompt cache keeps the rest.
  map_file: mapFile,
  propose_ontology: proposeOntology,
  add_columns: addColumns,
  make_lookup: makeLookup,
  describe_file: describeFile,
};

export type ToolName = keyof typeof TOOLS;

export type ToolCall = {
  [Name in ToolName]: { tool: Name; input: Parameters<(typeof TOOLS)[Name]['run']>[0] };
}[ToolName];
