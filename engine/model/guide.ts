// What each history setting means, with an example. A test loads every example, so they stay true.
import type { Role } from './roles';
import type { Choice } from './settings';

export interface Example {
  /** What a regular mapping has loaded already, on 2024-01-01. */
  loaded?: string[];
  /** This mapping's files, by their date. In a target group, a word after the date names the mapping. */
  files: Record<string, string[]>;
  /** The versions that result: id, job, from and until. */
  graph: string[];
}

const TWO_JOBS = ['id,date,job', 'A,2023-01-01,Cook', 'A,2023-06-01,Chef'];

const RESENT = {
  '2024-02-01': ['id,date,job', 'A,2024-01-31,Cook', 'B,2024-01-31,Clerk'],
  '2024-02-05': ['id,date,job', 'A,2024-01-31,Chef'],
};

const RESENT_PERIOD = {
  '2024-02-01': ['id,date,period,job', 'A,2024-01-10,Jan,Cook', 'B,2024-01-12,Jan,Clerk'],
  '2024-02-05': ['id,date,period,job', 'A,2024-01-20,Jan,Chef'],
};

const TWO_MONTHS = { '2024-01-01': ['id,job', 'A,Cook', 'B,Clerk'], '2024-02-01': ['id,job', 'A,Chef'] };

const TITLES = {
  loaded: ['id,job', 'A,L1'],
  files: { '2024-01-01': ['code,title', 'L1,Cook'], '2024-02-01': ['code,title', 'L1,Chef'] },
};

export const GUIDE: Record<Choice, { meaning: string; example?: Example }> = {
  regular: {
    meaning: 'Brings nodes to life and sets their values.',
    example: {
      files: { '2024-01-01': ['id,job', 'A,Cook', 'B,Clerk'] },
      graph: ['A,Cook,2024-01-01,', 'B,Clerk,2024-01-01,'],
    },
  },
  auxiliary: {
    meaning: 'Adds values to nodes that exist. It starts and ends nobody.',
    example: {
      loaded: ['id,job', 'A,Cook'],
      files: { '2024-02-01': ['id,job', 'A,Chef', 'Z,Clerk'] },
      graph: ['A,Cook,2024-01-01,2024-02-01', 'A,Chef,2024-02-01,'],
    },
  },
  correction: { meaning: 'Changes or removes what any mapping delivered before it.' },
  lookup: {
    meaning:
      'A table of values by key, such as pay levels, for rules and formulas. It adds nothing to the graph itself; in the example, a rule replaces job with title.',
    example: { ...TITLES, graph: ['A,Cook,2024-01-01,2024-02-01', 'A,Chef,2024-02-01,'] },
  },
  'static-map': {
    meaning: 'Holds for all time, and a key’s newest row wins. Formulas can use it too.',
    example: { ...TITLES, graph: ['A,Chef,2024-01-01,'] },
  },
  'transactional-profile': {
    meaning: 'A row says what is true from its date on. Whoever is missing from a file stays.',
    example: {
      files: TWO_MONTHS,
      graph: ['A,Cook,2024-01-01,2024-02-01', 'A,Chef,2024-02-01,', 'B,Clerk,2024-01-01,'],
    },
  },
  temporal: {
    meaning: 'Each date lists everyone. Whoever is missing from the next one has left.',
    example: {
      files: TWO_MONTHS,
      graph: ['A,Cook,2024-01-01,2024-02-01', 'A,Chef,2024-02-01,', 'B,Clerk,2024-01-01,2024-02-01'],
    },
  },
  'transactional-log': {
    meaning: 'A row names one attribute and its new value. The others stay as they are.',
    example: {
      files: { '2024-04-01': ['id,date,attribute,value', 'A,2024-01-01,job,Cook', 'A,2024-03-01,job,Chef'] },
      graph: ['A,Cook,2024-01-01,2024-03-01', 'A,Chef,2024-03-01,'],
    },
  },
  'validity-range': {
    meaning: 'A row is true from its date to its end date, that day included.',
    example: {
      files: { '2024-04-01': ['id,date,until,job', 'A,2024-01-01,2024-01-31,Cook', 'A,2024-03-01,,Chef'] },
      graph: ['A,Cook,2024-01-01,2024-02-01', 'A,Chef,2024-03-01,'],
    },
  },
  insert: {
    meaning: 'Adds records that were missed.',
    example: {
      loaded: TWO_JOBS,
      files: { '2024-02-01': ['id,date,job', 'A,2023-03-01,Baker'] },
      graph: ['A,Cook,2023-01-01,2023-03-01', 'A,Baker,2023-03-01,2023-06-01', 'A,Chef,2023-06-01,'],
    },
  },
  edit: {
    meaning: 'Sets its filled cells on the record with the same key and date or, with no date, on the latest.',
    example: {
      loaded: TWO_JOBS,
      files: { '2024-02-01': ['id,date,job', 'A,2023-06-01,Lead'] },
      graph: ['A,Cook,2023-01-01,2023-06-01', 'A,Lead,2023-06-01,'],
    },
  },
  delete: {
    meaning: 'Removes the record with the same key and date. With no date it ends the node, and keeps its history.',
    example: {
      loaded: TWO_JOBS,
      files: { '2024-02-01': ['id,date,job', 'A,2023-06-01,'] },
      graph: ['A,Cook,2023-01-01,'],
    },
  },
  restatement: {
    meaning: 'Replaces a subject’s whole history of the properties that it maps.',
    example: {
      loaded: TWO_JOBS,
      files: { '2024-02-01': ['id,date,job', 'A,2023-02-01,Baker'] },
      graph: ['A,Baker,2023-02-01,'],
    },
  },
  'delete-subjects': {
    meaning: 'Removes the listed nodes with all their history. Only the newest list counts.',
    example: {
      loaded: ['id,job', 'A,Cook', 'B,Clerk'],
      files: { '2024-02-01': ['entity,key', 'Person,B'] },
      graph: ['A,Cook,2024-01-01,'],
    },
  },
  none: {
    meaning: 'Every record stays. On one date, the newest file wins.',
    example: {
      files: RESENT_PERIOD,
      graph: ['A,Cook,2024-01-10,2024-01-20', 'A,Chef,2024-01-20,', 'B,Clerk,2024-01-12,'],
    },
  },
  'event-date': {
    meaning: 'A newer file replaces all records of the dates that it has.',
    example: { files: RESENT, graph: ['A,Chef,2024-01-31,'] },
  },
  'event-date-and-id': {
    meaning: 'A newer file replaces the records with the same date and subject.',
    example: { files: RESENT, graph: ['A,Chef,2024-01-31,', 'B,Clerk,2024-01-31,'] },
  },
  'record-period': {
    meaning: 'A newer file replaces all records of the periods that it has.',
    example: { files: RESENT_PERIOD, graph: ['A,Chef,2024-01-20,'] },
  },
  'record-period-and-id': {
    meaning: 'A newer file replaces the records with the same period and subject.',
    example: { files: RESENT_PERIOD, graph: ['A,Chef,2024-01-20,', 'B,Clerk,2024-01-12,'] },
  },
};

export const ROLE_MEANINGS: Record<Role, string> = {
  'lookup.key': 'What a row is found by, compared as text.',
  eventDate: 'When a row is true. Without one, that is its file’s date.',
  validUntil: 'The range’s last day. Blank or the year 9999 is open.',
  recordPeriod: 'The period that a row belongs to, such as a pay run.',
  'log.attribute': 'Names a property of the subject.',
  'log.value': 'That property’s new value. A blank makes it unknown.',
  'subjects.entity': 'Names an entity of the ontology.',
  'subjects.key': 'The node’s key; a JSON array if that has several parts.',
  action: 'A or blank adds the row, and D deletes.',
  recordIdColumn: 'A record replaces earlier ones with its id.',
  timestampColumn: 'How new a row is. Without one, that is its file’s date.',
  tenantColumn: 'Rows without this workspace’s tenant code are rejected.',
};

/** The other roles are in the example of the choice that needs them. The workspace's tenant code is `us`. */
export const SETTING_EXAMPLES: Partial<Record<Role | 'targetGroup', Example>> = {
  eventDate: { files: { '2024-02-01': TWO_JOBS }, graph: ['A,Cook,2023-01-01,2023-06-01', 'A,Chef,2023-06-01,'] },
  action: {
    files: { '2024-01-01': ['id,action,job', 'A,A,Cook'], '2024-02-01': ['id,action,job', 'A,D,'] },
    graph: ['A,Cook,2024-01-01,2024-02-01'],
  },
  recordIdColumn: {
    files: { '2024-01-01': ['record,id,job', '7,A,Cook'], '2024-02-01': ['record,id,job', '7,B,Cook'] },
    graph: ['B,Cook,2024-02-01,'],
  },
  timestampColumn: {
    files: { '2024-02-01': ['id,stamp,job', 'A,2024-01-20,Chef', 'A,2024-01-10,Cook'] },
    graph: ['A,Chef,2024-02-01,'],
  },
  tenantColumn: {
    files: { '2024-01-01': ['id,tenant,job', 'A,us,Cook', 'B,them,Clerk'] },
    graph: ['A,Cook,2024-01-01,'],
  },
  targetGroup: {
    files: { '2024-01-01 north': ['id,job', 'A,Cook', 'B,Clerk'], '2024-02-01 south': ['id,job', 'A,Cook'] },
    graph: ['A,Cook,2024-01-01,', 'B,Clerk,2024-01-01,2024-02-01'],
  },
};
