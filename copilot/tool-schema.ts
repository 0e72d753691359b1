import { type JSONSchema7, jsonSchema, type Schema } from 'ai';
import { z } from 'zod';
import { parseDocument } from '../engine/model/document';
import { messagesOf } from '../engine/model/issue';

const CHECKED_ON_ARRIVAL = new Set(['$schema', 'maxLength', 'minItems', 'additionalProperties']);

/** A union of edits as one object, with a line for each kind: a third of the size, and no server stumbles over `oneOf`. */
function flattenEdits(variants: JSONSchema7[]): JSONSchema7 {
  const ops = variants.map(({ properties }) => (properties?.op as JSONSchema7 | undefined)?.const as string);
  const signatures = variants.map(({ properties = {}, required = [] }, index) => {
    const fields = Object.keys(properties).filter((field) => field !== 'op');
    return `${ops[index]}(${fields.map((field) => (required.includes(field) ? field : `${field}?`)).join(', ')})`;
  });
  const choices = Map.groupBy(
    variants.flatMap(({ properties = {} }) => Object.entries(properties)),
    ([field]) => field,
  );
  const merged = [...choices].map(([field, entries]) => {
    const shapes = [
      ...new Map(
        entries.map(([, shape]) => [JSON.stringify([(shape as JSONSchema7).type, (shape as JSONSchema7).enum]), shape]),
      ).values(),
    ];
    return [field, shapes.length > 1 ? { anyOf: shapes } : shapes[0]];
  });
  return {
    type: 'object',
    description: signatures.join('; '),
    properties: { ...Object.fromEntries(merged), op: { type: 'string', enum: ops } },
    required: ['op'],
  };
}

function compact(key: string, value: unknown): unknown {
  if (CHECKED_ON_ARRIVAL.has(key)) return undefined;
  const variants = (value as JSONSchema7 | null)?.oneOf;
  return variants ? flattenEdits(variants as JSONSchema7[]) : value;
}

/** Every prompt carries the tools' schemas, so a model is shown a short form. What it sends is checked in full. */
export function toolSchema<Input>(schema: z.ZodType<Input>): Schema<Input> {
  return jsonSchema(() => JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), compact)), {
    validate(input) {
      // Models often send null or "" for an argument that they mean to leave out.
      const given = Object.entries(input ?? {}).filter(([, argument]) => argument !== null && argument !== '');
      const { value, issues } = parseDocument(schema, Object.fromEntries(given));
      return issues
        ? { success: false, error: new Error(messagesOf(issues).slice(0, 5).join(' ')) }
        : { success: true, value };
    },
  });
}
