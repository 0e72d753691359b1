// The workspace that every request is made in.
import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { attachLocalFile, folderView } from '../../cli/folder-view';
import { readProject } from '../../cli/project-folder';
import { openScratchEngine, temporaryFolder } from '../../cli/scratch-engine';
import type { PageState, WorkspaceView } from '../../copilot/view';
import { emptyMapping } from '../../engine/model/mapping';
import { mustFind } from '../../engine/model/ontology';

const typed = (types: Record<string, string>): object[] =>
  Object.entries(types).map(([name, type]) => ({ name, type }));
const reading = (columns: Record<string, string>): object =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, { column }]));
const employee = (columns: Record<string, string>): object => ({
  id: 'employee',
  entity: 'Employee',
  properties: reading({ id: 'employee_id', ...columns }),
});

const FILES = {
  'ontology.json': {
    entities: [
      {
        name: 'Employee',
        key: ['id'],
        properties: typed({ id: 'text', name: 'text', job: 'text', salary: 'number', hired: 'text', nickname: 'text' }),
      },
      { name: 'Department', key: ['code'], properties: typed({ code: 'text', name: 'text' }) },
    ],
    relationships: [
      { name: 'WORKS_IN', from: 'Employee', to: 'Department', cardinality: 'one' },
      { name: 'REPORTS_TO', from: 'Employee', to: 'Employee', cardinality: 'one' },
    ],
  },
  'mappings/staff.json': {
    name: 'Staff',
    source: 'hr',
    nodes: [
      employee({ name: 'full_name', hired: 'start_date' }),
      { id: 'department', entity: 'Department', properties: reading({ code: 'dept' }) },
    ],
  },
  'mappings/payroll.json': { name: 'Payroll', source: 'pay', nodes: [employee({ salary: 'gross' })] },
  'mappings/badges.json': { name: 'Old badges', source: 'badges', nodes: [employee({ badge: 'colour' })] },
  'mappings/contractors.json': { name: 'Contractors', source: 'agency', nodes: [employee({})] },
  'sources/hr/hr.csv':
    'Employee ID,Full Name,Job Title,Annual Pay,Start Date,Dept,Shoe Size,Notes\nE1,Ana,Chef,52000,2020-01-05,D1,38,\nE2,Bo,Cook,38000,2021-03-01,D1,44,\n',
  'sources/pay/pay.csv': 'Employee ID,Gross\nE1,52000\n',
  'sources/badges/badges.csv': 'Employee ID,Colour\nE1,blue\n',
  'sources/agency/agency.csv': 'Employee ID\nE9\n',
  'hires.csv':
    'Employee ID,Employee Name,Job Title,Salary,Department Code\nE7,Chen,Clerk,35000,D2\nE8,Dara,Clerk,36000,D2\n',
  'vehicles.csv': 'Vehicle ID,Make,Mileage\nV1,Fiat,1200\nV2,Ford,56000\n',
};

/** `editor` has Staff open; `create` is the editor of a new mapping. */
export type Place = 'editor' | 'create' | 'mappings' | 'ontology';

export type Attachable = 'hires.csv' | 'vehicles.csv';

/** Staff is valid, Payroll stale, Old badges invalid, and Contractors invalid but mended through the ontology. */
export async function openScene(): Promise<(place: Place, attach?: Attachable) => Promise<WorkspaceView>> {
  const root = temporaryFolder(join(tmpdir(), 'mapwright-eval-'));
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  const engine = await openScratchEngine();
  const project = await readProject(engine, root);
  const states: Record<Place, PageState> = {
    editor: {
      page: 'editor',
      draft: { mapping: mustFind(project.mappings, 'Staff'), saved: { id: 'Staff', revision: 1 } },
    },
    create: { page: 'editor', draft: { mapping: emptyMapping() } },
    mappings: { page: 'mappings' },
    ontology: { page: 'ontology' },
  };
  const history = new Map([
    ['Payroll', 'stale'],
    ['Contractors', 'invalid'],
  ] as const) as Map<string, 'stale' | 'invalid'>;

  return async (place, attach) => {
    const view = folderView(
      engine,
      project,
      states[place],
      attach && (await attachLocalFile(engine, join(root, attach))),
    );
    return {
      ...view,
      mappings: async () =>
        (await view.mappings()).map((summary) => ({ ...summary, status: history.get(summary.name) ?? summary.status })),
      async mapping(name) {
        const saved = await view.mapping(name);
        const status = history.get(name);
        if (!saved || !status) return saved;
        return {
          ...saved,
          status,
          verdict: status === 'stale' ? { status, reasons: ['Rename Employee.pay to salary.'] } : saved.verdict,
        };
      },
    };
  };
}
