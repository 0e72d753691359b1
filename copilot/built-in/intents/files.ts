import { termOf } from '../mentions';
import type { Intent, Request } from '../request';

const FILE = String.raw`\b(?:file|csv|tsv|table|spreadsheet|sheet|attach(?:ment|ed)|upload|export|data(?:set)?|it|this|that|these|them|everything|rest)\b`;
const TAKES =
  /\b(?:add|import|bring|pull|take|use|read|get|grab|detect|create|load|copy|populate|fill|set up|extract|include|define|register|pick up|want|need)\b/i;
const DRAFTS =
  /\b(?:propose|suggest|draft|design|create|generate|build|make|derive|infer|come up with|extend|give me|need|sketch|write|work out|figure out|set up|start|do|put together|add|new)\b/i;

function fileIn({ message, view, mapping }: Request): { file?: string; mapping?: string } {
  const file = view.attachments.find(({ name }) => message.toLowerCase().includes(name.toLowerCase()))?.name;
  // With a file in hand, a mapping's name counts only where it is called one: "map the staff list" is no such request.
  return { file, mapping: view.attachments.length === 0 || /\bmapping\b/i.test(message) ? mapping : undefined };
}

const namesColumn = ({ mentions }: Request): boolean =>
  mentions.some((mention) => termOf(mention, 'column') && !termOf(mention, 'entity'));

export const proposeOntology: Intent = (request) => {
  const { text, view } = request;
  const isAboutFile = new RegExp(FILE, 'i').test(text) && view.attachments.length > 0;
  const isAsked =
    (DRAFTS.test(text) &&
      (/\b(?:ontology|schema|(?:data|graph) model|entities)\b/i.test(text) ||
        (isAboutFile && /\b(?:entity|type)\b/i.test(text)))) ||
    /^what (?:ontology|entities)\b.*\b(?:fit|suit|need|suggest)|^model /i.test(text);
  const isEdit =
    /\b(?:property|attribute|relationship)\b/i.test(text) || (!isAboutFile && /\b(?:add|entity)\b/i.test(text));
  return isAsked && !isEdit ? [{ tool: 'propose_ontology', input: fileIn(request) }] : undefined;
};

const addColumns: Intent = (request) => {
  const { message } = request;
  // In "the column list is long, copy it from the file", the reason holds the noun.
  const text = /^(?:add|import|copy|take|pull|grab|read) (?:it|them|those) (?:in |over )?from /i.test(request.text)
    ? message
    : request.text;
  const isAsked =
    /\b(?:col(?:um|mu|ou?m)n?s|cols|headers|fields|headings|header row|(?:column|field) (?:names|list))\b/i.test(
      text,
    ) &&
    (TAKES.test(text) || text.split(' ').length <= 3);
  const api = /\bAPI\b|\bexactly as\b/i.test(message) && !/\b(?:not|isn.t|no) (?:from )?(?:an? )?API\b/i.test(message);
  return isAsked && !namesColumn(request) && !/^map\b/i.test(text)
    ? [{ tool: 'add_columns', input: { ...fileIn(request), api } }]
    : undefined;
};

const mapFile: Intent = (request) => {
  const { text, view } = request;
  const rest = request
    .restore(text)
    .replace(/ (?:to|onto|into|against) (?:the |our |my )?(?:existing )?(?:ontology|graph|model)\b/i, '');
  const hasTarget = / (?:to|onto|into|as|->|→) /i.test(rest);
  const hasFile = new RegExp(FILE, 'i').test(rest) || view.attachments.length > 0;
  const isAtHand = view.attachments.length > 0 || /\b(?:file|csv|source|spreadsheet)\b/i.test(text);
  const isAsked =
    /\bauto-?map/i.test(text) ||
    (DRAFTS.test(text) && /\bmapping\b/i.test(text)) ||
    (/\bmap(?:ped)?\b/i.test(text) &&
      (hasFile || /^map$/i.test(rest)) &&
      (!hasTarget || new RegExp(String.raw`\bmap (?:\S+ ){0,2}(?:${FILE}|\S+\.[ct]sv)`, 'i').test(rest))) ||
    (isAtHand &&
      /\b(?:get|bring|put|match|fit|wire|hook|line)\b.*\b(?:graph|ontology|model)\b|^(?:import|ingest)\b|^(?:turn|convert) .* (?:in)?to /i.test(
        text,
      ));
  const pointsAtColumn =
    /\bmap (?:it|that|them)\b/i.test(text) &&
    request.context.some((mention) => termOf(mention, 'column')) &&
    view.attachments.length === 0;
  return isAsked && !namesColumn(request) && !pointsAtColumn
    ? [{ tool: 'map_file', input: fileIn(request) }]
    : undefined;
};

const AS_CORRECTION =
  /^(?:(?:map|load|import|ingest|upload) .+ as|(?:this|the) file (?:is|has|holds)) (?:an? )?(?:(?<kind>edit|insert|delete) )?corrections?$/i;

export const mapCorrection: Intent = (request) => {
  const found = AS_CORRECTION.exec(request.text);
  const { file, mapping } = fileIn(request);
  if (!found || mapping || request.view.attachments.length === 0) return undefined;
  const correction =
    (['insert', 'delete'] as const).find((kind) => kind === found.groups?.kind?.toLowerCase()) ?? 'edit';
  return [{ tool: 'map_file', input: { file, correction } }];
};

export const FILE_WORK: Intent[] = [proposeOntology, addColumns, mapFile];
