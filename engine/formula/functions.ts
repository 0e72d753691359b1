// The one table of functions. The checker, the editor's dictionary and docs/functions.md all come from it, the compiler
// must have an entry for each, and a test runs every example.

export type FormulaType = 'text' | 'number' | 'boolean' | 'date' | 'datetime' | 'list' | 'format' | 'any';

export interface FunctionEntry {
  /** `name: type`. A `?` makes one optional, a `...` repeats it, and the type `fixed` is text that is written out. */
  parameters: string[];
  result: FormulaType;
  meaning: string;
  /** With what it gives, as the console shows it. */
  example: [formula: string, result: string];
  /** Where it can be used, if not everywhere. */
  only?: 'mappings' | 'rules';
}

const entry = (
  parameters: string,
  result: FormulaType,
  meaning: string,
  example: FunctionEntry['example'],
  only?: FunctionEntry['only'],
): FunctionEntry => ({
  parameters: parameters ? parameters.split(', ') : [],
  result,
  meaning,
  example,
  only,
});

const DAY = 'date("2024-01-31")';

/** What the examples read: a file of this name, which melts `Pay`; a static map `Levels`; a node whose `job` is Cook. */
export const EXAMPLE_FILE = {
  name: '2024-03-01.csv',
  lines: ['Name,Pay,Hired,Active', 'Ana,"1,200.50",1 Feb 2020,yes'],
};

export const FUNCTIONS = {
  column: entry(
    'name: fixed',
    'text',
    'The cell, trimmed; "" when it is blank.',
    ['column("Name")', 'Ana'],
    'mappings',
  ),
  numberColumn: entry(
    'name: fixed',
    'number',
    'The cell as a number, in its column’s spelling.',
    ['numberColumn("Pay")', '1200.5'],
    'mappings',
  ),
  dateColumn: entry(
    'name: fixed',
    'date',
    'The cell as a date, in its column’s spelling.',
    ['dateColumn("Hired")', '2020-02-01'],
    'mappings',
  ),
  booleanColumn: entry(
    'name: fixed',
    'boolean',
    'The cell as yes or no.',
    ['booleanColumn("Active")', 'true'],
    'mappings',
  ),
  meltColumns: entry(
    '',
    'text',
    'The melted column’s header. It can stand for a column’s name.',
    ['meltColumns()', 'Pay'],
    'mappings',
  ),
  fileName: entry('', 'text', 'The file’s name.', ['fileName()', '2024-03-01.csv'], 'mappings'),
  snapshotDate: entry(
    '',
    'date',
    'The day of the file’s snapshot time, in UTC.',
    ['snapshotDate()', '2024-03-01'],
    'mappings',
  ),
  lookup: entry('map: fixed, key: any, property: fixed', 'any', 'A static map’s value for the key.', [
    'lookup("Levels", "L1", "Title")',
    'Cook',
  ]),
  property: entry(
    'name: fixed',
    'any',
    'The node’s value, as the rules before have left it.',
    ['property("job")', 'Cook'],
    'rules',
  ),

  date: entry(
    'text: text, format?: format',
    'date',
    'Reads a date, or with a format that has hours a time. With no format, only what has one reading.',
    ['date("01.07.24", dateFormat("dd.MM.yy"))', '2024-07-01'],
  ),
  spreadsheetDate: entry(
    'text: text',
    'datetime',
    'Reads a spreadsheet’s day number: five digits, counted from 1900, and any fraction as the time.',
    ['spreadsheetDate("45123.5")', '2023-07-16T12:00:00Z'],
  ),
  dateFormat: entry(
    'pattern: fixed',
    'format',
    "A format of yyyy, yy, MMMM, MMM, MM, M, dd, d, EEEE, EEE, HH, H, hh, h, a, mm, ss, SSS and 'other text'.",
    [`formatDate(${DAY}, dateFormat("EEE d"))`, 'Wed 31'],
  ),
  number: entry('text: text', 'number', 'Reads a number, with a decimal point unless the source says otherwise.', [
    'number("$1,200")',
    '1200',
  ]),
  text: entry('value: any', 'text', 'The value as text.', ['text(2.50)', '2.5']),

  concat: entry('...values: any', 'text', 'Joins values. An unknown one reads as "".', [
    'concat("No. ", 7, null)',
    'No. 7',
  ]),
  upper: entry('text: text', 'text', 'In capitals.', ['upper("Ana")', 'ANA']),
  lower: entry('text: text', 'text', 'In small letters.', ['lower("Ana")', 'ana']),
  titleCase: entry('text: text', 'text', 'Each word with a capital.', ['titleCase("ANA-LÉA silva")', 'Ana-Léa Silva']),
  trim: entry('text: text', 'text', 'Without spaces at either end.', ['concat(trim(" a "), "b")', 'ab']),
  replace: entry('text: text, old: text, new: text', 'text', 'Replaces every occurrence.', [
    'replace("a-b-c", "-", "/")',
    'a/b/c',
  ]),
  contains: entry('text: text, part: text', 'boolean', 'Whether the text holds the part.', [
    'contains("Head Chef", "Chef")',
    'true',
  ]),
  startsWith: entry('text: text, start: text', 'boolean', 'Whether the text starts so.', [
    'startsWith("E12", "E")',
    'true',
  ]),
  endsWith: entry('text: text, end: text', 'boolean', 'Whether the text ends so.', ['endsWith("E12", "E")', 'false']),
  length: entry('value: text or list', 'number', 'How many characters, or items.', ['length("Léa")', '3']),
  left: entry('text: text, count: number', 'text', 'The first characters.', ['left("Porto", 2)', 'Po']),
  right: entry('text: text, count: number', 'text', 'The last characters.', ['right("Porto", 2)', 'to']),
  substring: entry('text: text, start: number, count?: number', 'text', 'Characters from a position, counted from 1.', [
    'substring("Porto", 2, 3)',
    'ort',
  ]),
  padLeft: entry(
    'text: text, length: number, filler?: text',
    'text',
    'Fills up to the length, at most 1,000, by default with zeros. It never cuts.',
    ['padLeft("7", 3)', '007'],
  ),
  split: entry('text: text, separator: text', 'list', 'The trimmed items between separators.', [
    'split("a; b", ";")',
    'a, b',
  ]),
  join: entry('list: list, separator: text', 'text', 'A list’s items as one text.', [
    'join(split("a;b", ";"), "+")',
    'a+b',
  ]),
  splitPart: entry(
    'text: text, separator: text, position: number',
    'text',
    'One part, counted from 1, or from the end if negative.',
    ['splitPart("a@b.org", "@", 2)', 'b.org'],
  ),
  matches: entry('text: text, pattern: fixed', 'boolean', 'Whether an RE2 pattern is found anywhere in the text.', [
    String.raw`matches("E12", "^E\d+$")`,
    'true',
  ]),
  extract: entry(
    'text: text, pattern: fixed',
    'text',
    'The pattern’s first group, or else its whole match; "" if there is none.',
    [String.raw`extract("Level 3 (EU)", "\((\w+)\)")`, 'EU'],
  ),
  replacePattern: entry(
    'text: text, pattern: fixed, new: fixed',
    'text',
    String.raw`Replaces every match. \1 stands for the first group.`,
    [String.raw`replacePattern("Ng, Bo", "(.+), (.+)", "\2 \1")`, 'Bo Ng'],
  ),
  isOneOf: entry('value: any, ...choices: any', 'boolean', 'Whether the value equals one of the choices.', [
    'isOneOf("b", "a", "b")',
    'true',
  ]),
  json: entry('text: text, path: fixed', 'text', 'A value inside JSON.', [
    String.raw`json("{\"a\": [{\"b\": 5}]}", "$.a[0].b")`,
    '5',
  ]),

  round: entry('number: number, digits?: number', 'number', 'Rounds, halves away from zero.', [
    'round(1.005, 2)',
    '1.01',
  ]),
  floor: entry('number: number', 'number', 'Rounds down.', ['floor(-1.5)', '-2']),
  ceil: entry('number: number', 'number', 'Rounds up.', ['ceil(1.2)', '2']),
  abs: entry('number: number', 'number', 'Without its sign.', ['abs(-3)', '3']),
  min: entry('...values: any', 'any', 'The least of the known values.', ['min(3, null, 2)', '2']),
  max: entry('...values: any', 'any', 'The greatest of the known values.', ['max(3, null, 2)', '3']),

  year: entry('date: date', 'number', 'The year.', [`year(${DAY})`, '2024']),
  month: entry('date: date', 'number', 'The month, from 1.', [`month(${DAY})`, '1']),
  day: entry('date: date', 'number', 'The day of the month.', [`day(${DAY})`, '31']),
  addDays: entry('date: date, days: number', 'date', 'So many days later.', [`addDays(${DAY}, 1)`, '2024-02-01']),
  addMonths: entry('date: date, months: number', 'date', 'So many months later, at most the month’s last day.', [
    `addMonths(${DAY}, 1)`,
    '2024-02-29',
  ]),
  daysBetween: entry('from: date, to: date', 'number', 'The days from the first to the second.', [
    `daysBetween(${DAY}, date("2024-02-02"))`,
    '2',
  ]),
  endOfMonth: entry('date: date', 'date', 'The month’s last day.', ['endOfMonth(date("2024-02-10"))', '2024-02-29']),
  formatDate: entry('date: date, format: format or fixed', 'text', 'Writes a date.', [
    `formatDate(${DAY}, "MMM yyyy")`,
    'Jan 2024',
  ]),
} satisfies Record<string, FunctionEntry>;

export type FunctionName = keyof typeof FUNCTIONS;

export const COLUMN_FUNCTIONS = {
  column: 'text',
  numberColumn: 'number',
  dateColumn: 'date',
  booleanColumn: 'boolean',
} as const;

export function signatureOf(name: FunctionName): string {
  const { parameters } = FUNCTIONS[name];
  return `${name}(${parameters.map((parameter) => parameter.split(':')[0]).join(', ')})`;
}

export const functionsFor = (place: 'mappings' | 'rules'): FunctionName[] =>
  (Object.keys(FUNCTIONS) as FunctionName[]).filter((name) => (FUNCTIONS[name].only ?? place) === place);

/** The function that reads a cell as this type, or else as text. */
export const readerFor = (type: string | undefined): string =>
  Object.entries(COLUMN_FUNCTIONS).find(([, read]) => read === type)?.[0] ?? 'column';
