import { STATUSES, statusWord } from '../../../engine/model/status';
import { PAGE_PACKS } from '../../page-packs';
import { termOf } from '../mentions';
import { type Intent, mappingOf } from '../request';

export const ABILITIES = `I can:
- map an attached file, add its columns, or propose an ontology for it
- map, unmap or remove one column, as in: map "Job Title" to Employee.job
- link two nodes, as in: link employee to department
- derive a Data Vault from a mapping
- recommend a file type, or configure history, as in: each file lists everyone; use Month as the event date
- write or explain a formula, as in: set Employee.pay to Salary times 12
- filter or melt, as in: skip rows where Status is Left; melt Jan, Feb and Mar
- make a file a lookup, and use it, as in: look up Employee.grade in Levels
- correct loaded values from an attached file, as in: map this file as a correction
- fix cells that could not be read
- add, rename, retype or remove things in the ontology
- explain, check or fix a mapping
- re-validate a mapping, mark it reviewed, or delete it

I only propose cards. Nothing changes until you apply one and save or confirm.`;

const list: Intent = ({ text }) => {
  if (!/^(?:which|what|list|show|how many|are there|are any|do (?:we|i) have|any|check)\b.*\bmappings\b/i.test(text))
    return undefined;
  const status = /\bbroken\b/i.test(text)
    ? 'invalid'
    : STATUSES.find((one) => new RegExp(`\\b${statusWord(one)}\\b`, 'i').test(text));
  return [{ tool: 'list_mappings', input: { status } }];
};

const check: Intent = (request) =>
  /^(?:check|validate|verify|test|inspect|audit|look over|why)\b|\b(?:wrong|problems?|errors?|issues?|status)\b|^(?:is|does|will)\b.*\b(?:ok|okay|valid|fine|correct|right|ready|work|load|fit|broken|stale)\b/i.test(
    request.text,
  ) &&
  (mappingOf(request) || request.view.state.page !== 'loads')
    ? [{ tool: 'check_mapping', input: { mapping: mappingOf(request) } }]
    : undefined;

const explain: Intent = (request) => {
  const { text, view, mapping, mood } = request;
  if (/^(?:help|what (?:else )?can you do|who are you|how does this work|hi|hello|hey)$/i.test(text)) return ABILITIES;
  if (/^(?:thanks|thank you|great|ok|okay|cool|perfect)\b/i.test(text)) return 'You are welcome.';
  if (mood !== 'question' && !/\b(?:explain|describe|overview|summary)\b/i.test(text)) return undefined;
  if (/\b(?:file|csv|attachment|spreadsheet)\b/i.test(text)) return [{ tool: 'describe_file', input: { mapping } }];
  const element = request.mentions
    .map((mention) => termOf(mention, 'entity', 'relationship', 'property'))
    .find(Boolean);
  const isAboutMapping = mapping || /\bmap(?:s|ped|ping)?\b|\bcolumns?\b/i.test(text);
  if (!isAboutMapping && (element || /\b(?:ontology|entities|relationships|schema)\b/i.test(text)))
    return [{ tool: 'search_ontology', input: { search: element?.name } }];
  if (isAboutMapping || (view.state.draft && /\b(?:this|it)\b(?! page)|^explain$/i.test(text)))
    return [{ tool: 'explain_mapping', input: { mapping: mappingOf(request) } }];
  return /\b(?:this|page|screen|load|reject\w*|wrong)\b|^explain$/i.test(text)
    ? [`This is ${PAGE_PACKS[view.state.page].about}.`, ...view.screen].join(' ')
    : undefined;
};

export const READING: Intent[] = [list, check, explain];
