// Writes the JSON Schemas of what the API's operations return, from their types, for the OpenAPI document.
import { mkdirSync, writeFileSync } from 'node:fs';
import { generateSchema, programFromConfig } from 'typescript-json-schema';

const program = programFromConfig('tsconfig.json', ['app/api/operations.ts']);
const schema = generateSchema(program, 'Results', { required: true, ignoreErrors: true }, ['app/api/operations.ts']);
// OpenAPI takes only plain names, and a type without one is named by its text. Those are written out where they are used.
const isPlain = (name) => /^\w+$/.test(name);
function inlined(_, value) {
  const name = decodeURIComponent(value?.$ref?.replace('#/definitions/', '') ?? 'none');
  // The library writes tuples as draft 7 did.
  if (Array.isArray(value?.items))
    return { ...value, prefixItems: value.items, items: false, additionalItems: undefined };
  return isPlain(name) ? value : inlined(_, schema.definitions[name]);
}
const definitions = Object.fromEntries(Object.entries(schema.definitions).filter(([name]) => isPlain(name)));
mkdirSync('build', { recursive: true });
writeFileSync('build/results.json', JSON.stringify({ properties: schema.properties, definitions }, inlined));
