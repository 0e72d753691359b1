// Judges a turn by the documents in its cards, never by its words.
import type { Card, PageAction } from '../../copilot/cards/card';
import type { WorkspaceView } from '../../copilot/view';
import { applyEdits } from '../../engine/model/apply-edits';
import { usedColumns } from '../../engine/model/column-uses';
import { diffOntologies } from '../../engine/model/diff-ontology';
import { sameDocument } from '../../engine/model/document';
import type { MappingEdit } from '../../engine/model/mapping-edit';
import { named } from '../../engine/model/ontology';
import { applyOntologyEdits, type OntologyEdit } from '../../engine/model/ontology-edit';

export type Judge = (cards: Card[], view: WorkspaceView) => Promise<boolean>;

const only =
  <Kind extends Card['kind']>(
    kind: Kind,
    test: (card: Extract<Card, { kind: Kind }>, view: WorkspaceView) => boolean | Promise<boolean>,
  ): Judge =>
  async ([card, ...others], view) =>
    card?.kind === kind && others.length === 0 && test(card as Extract<Card, { kind: Kind }>, view);

const edited = (name: string, ...edits: MappingEdit[]): Judge =>
  only('mapping', async ({ mapping }, view) => {
    const saved = await view.mapping(name);
    return saved !== undefined && sameDocument(mapping, applyEdits(saved.mapping, edits));
  });

const changed = (...edits: OntologyEdit[]): Judge =>
  only(
    'ontology',
    ({ ontology }, view) => diffOntologies(applyOntologyEdits(view.ontology, edits), ontology).length === 0,
  );

const acted = (action: PageAction, name: string): Judge =>
  only('page-action', (card) => card.action === action && card.target.name === name);

const map = (column: string, property: string): MappingEdit => ({
  op: 'map_property',
  node: 'employee',
  property,
  column,
});

export const OUTCOMES = {
  noCard: async (cards) => cards.length === 0,
  mapHires: only(
    'mapping',
    ({ mapping, evidence }) =>
      usedColumns(mapping).length === 5 &&
      sameDocument([evidence?.nodes, evidence?.edges], [{ Employee: 2, Department: 1 }, { WORKS_IN: 2 }]),
  ),
  addColumnsOfHires: only(
    'mapping',
    ({ mapping }) =>
      mapping.columns[0]?.name === 'employee_id' && mapping.columns.length === 5 && mapping.nodes.length === 0,
  ),
  addColumnsAsSent: only(
    'mapping',
    ({ mapping }) => mapping.columns[0]?.name === 'Employee ID' && mapping.columns.length === 5,
  ),
  draftVehicle: only(
    'ontology',
    ({ ontology, next }) =>
      named(ontology.entities, 'Vehicle')?.properties.length === 3 && next?.mapping.nodes[0]?.entity === 'Vehicle',
  ),
  mapJob: edited('Staff', map('job_title', 'job')),
  mapSalary: edited('Staff', map('annual_pay', 'salary')),
  mapJobAndSalary: edited('Staff', map('job_title', 'job'), map('annual_pay', 'salary')),
  mapShoeSize: only(
    'ontology',
    ({ ontology, next }) =>
      named(ontology.entities[0]?.properties ?? [], 'shoe_size') !== undefined &&
      next?.mapping.nodes[0]?.properties.shoe_size?.column === 'shoe_size',
  ),
  unmapName: edited('Staff', { op: 'unmap_property', node: 'employee', property: 'name' }),
  removeNotes: edited('Staff', { op: 'remove_column', column: 'notes' }),
  linkDepartment: edited('Staff', { op: 'add_relation', relationship: 'WORKS_IN', from: 'employee', to: 'department' }),
  repairBadges: edited('Old badges', { op: 'unmap_property', node: 'employee', property: 'badge' }),
  renameJob: changed({ op: 'rename', owner: 'Employee', property: 'job', name: 'role' }),
  renameDepartment: changed({ op: 'rename', owner: 'Department', name: 'Team' }),
  retypeHired: changed({ op: 'update_property', owner: 'Employee', property: 'hired', type: 'date' }),
  removeNickname: changed({ op: 'remove', owner: 'Employee', property: 'nickname' }),
  addBudget: changed({ op: 'add_property', owner: 'Department', property: 'budget', type: 'number' }),
  revalidateContractors: acted('revalidate', 'Contractors'),
  reviewPayroll: acted('review', 'Payroll'),
  deleteBadges: acted('delete', 'Old badges'),
  deleteStaff: acted('delete', 'Staff'),
} satisfies Record<string, Judge>;
