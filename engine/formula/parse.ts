import { LIMITS } from '../model/limits';
import { formatCount, quoted } from '../model/wording';
import { FormulaError, type Spot, type Token, textLiteral, textOfLiteral, tokenise } from './tokens';

export type Expression = Spot &
  (
    | { kind: 'literal'; value: string | number | boolean | null }
    /** `if` and the operators are calls too; a minus with one argument negates. */
    | { kind: 'call'; name: string; nameSpot: Spot; args: Expression[]; depth: number }
  );

export type Call = Extract<Expression, { kind: 'call' }>;

/** Loosest first. */
const LEVELS = [['or'], ['and'], ['not'], ['==', '!=', '<', '<=', '>', '>='], ['orelse'], ['+', '-'], ['*', '/']];
const NOT_LEVEL = 2;
const COMPARISON_LEVEL = 3;
const CONSTANTS: Record<string, boolean | null> = { true: true, false: false, null: null };

const tooDeep = (spot: Spot): FormulaError =>
  new FormulaError(`A formula nests at most ${LIMITS.formulaDepth} deep.`, spot);

class Parser {
  private position = 0;
  private nesting = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  whole(): Expression {
    const expression = this.binary(0);
    if (this.next.kind !== 'end')
      throw new FormulaError('An operator is missing before this, or there is a bracket too many.', this.next);
    return expression;
  }

  private get next(): Token {
    return this.tokens[this.position] as Token;
  }

  private accept(...texts: string[]): Token | undefined {
    const isSign = this.next.kind === 'keyword' || this.next.kind === 'operator';
    return isSign && texts.includes(this.next.text) ? this.tokens[this.position++] : undefined;
  }

  private expect(text: string): Token {
    const token = this.accept(text);
    if (!token) throw new FormulaError(`${quoted(text)} is missing here.`, this.next);
    return token;
  }

  private call(name: Token, args: Expression[], ...ends: Spot[]): Call {
    const spots = [name, ...args, ...ends];
    const spot = { from: Math.min(...spots.map(({ from }) => from)), to: Math.max(...spots.map(({ to }) => to)) };
    const depth = 1 + Math.max(0, ...args.map((arg) => (arg.kind === 'call' ? arg.depth : 0)));
    if (depth > LIMITS.formulaDepth) throw tooDeep(name);
    return { kind: 'call', name: name.text, nameSpot: { from: name.from, to: name.to }, args, depth, ...spot };
  }

  private nested(parse: () => Expression): Expression {
    if (++this.nesting > LIMITS.formulaDepth) throw tooDeep(this.next);
    const expression = parse();
    this.nesting -= 1;
    return expression;
  }

  private binary(level: number): Expression {
    const signs = LEVELS[level];
    if (!signs) return this.unary();
    if (level === NOT_LEVEL) {
      const not = this.accept('not');
      return not ? this.call(not, [this.nested(() => this.binary(level))]) : this.binary(level + 1);
    }
    let left = this.binary(level + 1);
    for (let sign = this.accept(...signs); sign; sign = this.accept(...signs)) {
      left = this.call(sign, [left, this.binary(level + 1)]);
      if (level === COMPARISON_LEVEL && this.next.kind === 'operator' && signs.includes(this.next.text))
        throw new FormulaError('Join two comparisons with “and”.', this.next);
    }
    return left;
  }

  private inner(): Expression {
    return this.nested(() => this.binary(0));
  }

  private unary(): Expression {
    const token = this.next;
    const { kind, text, from, to } = token;
    if (this.accept('-')) return this.call(token, [this.nested(() => this.unary())]);
    if (this.accept('(')) return { ...this.inner(), from, to: this.expect(')').to };
    if (this.accept('if')) {
      this.expect('(');
      const test = this.inner();
      this.expect(')');
      const then = this.inner();
      this.expect('else');
      return this.call(token, [test, then, this.inner()]);
    }
    if (this.accept(...Object.keys(CONSTANTS))) return { kind: 'literal', value: CONSTANTS[text] ?? null, from, to };
    if (kind !== 'string' && kind !== 'number' && kind !== 'name')
      throw new FormulaError('A value is missing here.', token);
    this.position += 1;
    if (kind === 'string') return { kind: 'literal', value: textOfLiteral(text), from, to };
    if (kind === 'name') return this.invocation(token);
    if (!Number.isFinite(Number(text))) throw new FormulaError('This number is too large.', token);
    return { kind: 'literal', value: Number(text), from, to };
  }

  private invocation(name: Token): Call {
    if (!this.accept('('))
      throw new FormulaError(
        `Write ${textLiteral(name.text)} for text, or column(${textLiteral(name.text)}) for a column.`,
        name,
      );
    const args: Expression[] = [];
    if (this.next.text !== ')') {
      do args.push(this.inner());
      while (this.accept(','));
    }
    return this.call(name, args, this.expect(')'));
  }
}

/** Throws a `FormulaError`. */
export function parseFormula(formula: string): Expression {
  if (formula.length > LIMITS.formulaLength)
    throw new FormulaError(`A formula has at most ${formatCount(LIMITS.formulaLength)} characters.`, {
      from: LIMITS.formulaLength,
      to: formula.length,
    });
  return new Parser(tokenise(formula)).whole();
}

export const textIn = (expression: Expression | undefined): string | undefined =>
  expression?.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined;

const callsIn = (expression: Expression): Call[] =>
  expression.kind === 'call' ? [expression, ...expression.args.flatMap(callsIn)] : [];

/** The formula's calls, outermost first; none if it does not parse. */
export function callsOf(formula: string): Call[] {
  try {
    return callsIn(parseFormula(formula));
  } catch (error) {
    if (error instanceof FormulaError) return [];
    throw error;
  }
}
