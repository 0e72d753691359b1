import { parseArgs } from 'node:util';
import { modelFromEnvironment } from '../../copilot/brain';
import { type EvalResult, evaluate } from './evaluate';
import { REQUESTS } from './requests';

const { values } = parseArgs({ options: { every: { type: 'string', default: '1' } } });
const model = modelFromEnvironment(process.env);
const requests = REQUESTS.filter((_, index) => index % Number(values.every) === 0);

const results: EvalResult[] = [];
for await (const result of evaluate(requests, model)) {
  const { request, reply, tools, passed } = result;
  results.push(result);
  const got = `${tools.join(', ') || 'no tool'}: ${reply.failure ?? reply.text.replace(/\s+/g, ' ').slice(0, 110)}`;
  console.log(passed ? `pass  ${request[2]}` : `FAIL  ${request[2]}\n        wanted ${request[0]}; got ${got}`);
}

function score(label: string, among: EvalResult[]): string {
  const passed = among.filter((result) => result.passed).length;
  return `${label}: ${passed} of ${among.length} (${Math.round((100 * passed) / among.length)}%)`;
}

const wantsCard = ({ request }: EvalResult): boolean => request[0] !== 'noCard';
console.log(`\n${score(model?.model ?? 'Built-in assistant', results)}`);
console.log(score('  should end in a card', results.filter(wantsCard)));
console.log(
  score(
    '  should end in none',
    results.filter((result) => !wantsCard(result)),
  ),
);
