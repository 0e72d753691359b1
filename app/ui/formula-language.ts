// Highlighting and completion for formulas, from the parser's own tokens and the table of functions.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from '@codemirror/autocomplete';
import { LanguageSupport, StreamLanguage } from '@codemirror/language';
import type { FormulaScope } from '~/engine/formula/check';
import { FUNCTIONS, functionsFor, readerFor, signatureOf } from '~/engine/formula/functions';
import { TOKEN_PATTERNS, textLiteral, textOfLiteral } from '~/engine/formula/tokens';
import { named } from '~/engine/model/ontology';

const STYLES: Record<string, string | null> = { space: null, name: 'variableName.definition' };
const KEYWORDS = ['if', 'else', 'and', 'or', 'not', 'orElse', 'true', 'false', 'null'];

const language = StreamLanguage.define({
  token(stream) {
    const [kind] = Object.entries(TOKEN_PATTERNS).find(([, pattern]) => stream.match(pattern)) ?? [];
    if (kind) return kind in STYLES ? (STYLES[kind] ?? null) : kind;
    stream.next();
    return 'invalid';
  },
  languageData: { commentTokens: { line: '//' }, closeBrackets: { brackets: ['(', '"'] } },
});

/** The names that can stand in the quotes that `before` ends by opening. */
function namesAfter(
  before: string,
  { columns = [], properties = [], lookups = [] }: FormulaScope,
): readonly { name: string }[] {
  if (/(?:\bc|C)olumn\(\s*$/.test(before)) return columns;
  if (/\bproperty\(\s*$/.test(before)) return properties;
  if (/\blookup\(\s*$/.test(before)) return lookups.filter(({ isStatic }) => isStatic);
  const [, map] = /.*\blookup\(\s*("(?:[^"\\]|\\.)*")\s*,.+,\s*$/s.exec(before) ?? [];
  return (map && named(lookups, textOfLiteral(map))?.properties) || [];
}

function wordsFor(scope: FormulaScope): Completion[] {
  const reading = (call: string, name: string): Completion => ({
    label: name,
    apply: `${call}(${textLiteral(name)})`,
    detail: call,
    type: 'variable',
  });
  return [
    ...functionsFor(scope.properties ? 'rules' : 'mappings').map((name) => {
      const { parameters, meaning } = FUNCTIONS[name];
      const inside = parameters[0]?.endsWith(': fixed') ? '"#{}"' : parameters.length ? '#{}' : '';
      return snippetCompletion(`${name}(${inside})`, {
        label: name,
        detail: signatureOf(name).slice(name.length),
        info: meaning,
        type: 'function',
      });
    }),
    ...(scope.columns ?? []).map(({ name, type }) => reading(readerFor(type), name)),
    ...(scope.properties ?? []).map(({ name }) => reading('property', name)),
    ...KEYWORDS.map((label) => ({ label, type: 'keyword' })),
  ];
}

function complete(context: CompletionContext, scope: FormulaScope): CompletionResult | null {
  const before = context.state.sliceDoc(0, context.pos);
  const closed = before.replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*\n/g, (part) => ' '.repeat(part.length));
  const open = closed.search(/"|\/\//);
  if (open >= 0) {
    const options = before[open] === '"' ? namesAfter(before.slice(0, open), scope) : [];
    return {
      from: open + 1,
      options: options.map(({ name }) => ({ label: name, apply: textLiteral(name).slice(1, -1), type: 'variable' })),
    };
  }
  const word = context.matchBefore(/[\p{L}_][\p{L}\p{N}_]*/u);
  return word || context.explicit ? { from: word?.from ?? context.pos, options: wordsFor(scope) } : null;
}

export const formulaLanguage = (scope: FormulaScope): LanguageSupport =>
  new LanguageSupport(
    language,
    language.data.of({ autocomplete: (context: CompletionContext) => complete(context, scope) }),
  );
