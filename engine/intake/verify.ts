import { type Preparation, renameFields } from '../model/importer';
import { namesOf } from '../model/ontology';
import { Refusal } from '../model/refusal';
import { NULL_WORDS } from '../sql/staged';
import { fieldText, JSON_TOKEN, namedFields } from './fields';
import { renamesOf } from './prepare';
import { itemsIn } from './record-lines';
import { transformChunks } from './transform';

export interface Verified {
  /** What the transformer is handed. */
  input: [name: string, text: string][];
  output?: [name: string, text: string][];
  failure?: string;
}

function parseSample(sample: string): object {
  try {
    const record = JSON.parse(sample);
    if (record && typeof record === 'object' && !Array.isArray(record)) return record;
  } catch (error) {
    throw new Refusal(`The sample is not valid JSON. ${(error as Error).message}`);
  }
  throw new Refusal('The sample must be one JSON object.');
}

/** Prepares one JSON object as an import would a file's record. */
export async function verifyOnSample(
  sample: string,
  preparation: Required<Pick<Preparation, 'transformer'>> & Preparation,
): Promise<Verified> {
  const record = parseSample(sample);
  const digits = JSON.parse(sample.replace(new RegExp(JSON_TOKEN, 'g'), (token, text) => text ?? `"${token}"`));
  const texts = Object.entries(record)
    .map(([key, value]) => fieldText(typeof value === 'number' ? digits[key] : value))
    .map((text) => (NULL_WORDS.includes(text) ? '' : text));
  const fields = renameFields(
    namedFields(Object.keys(record)).map((field, index) => ({ ...field, text: texts[index] ?? '' })),
    renamesOf(preparation),
  );
  const verified: Verified = { input: fields.map(({ name, text }) => [name, text]) };
  await transformChunks(
    { ...preparation.transformer, names: namesOf(fields) },
    [JSON.stringify(['', ...fields.map(({ text }) => text)])],
    async ({ lines, shapes: [keys = []] }) => {
      const [, shape, ...values] = itemsIn(lines.slice(0, -1)).map(fieldText);
      if (shape) verified.output = namedFields(keys).map(({ name }, index) => [name, values[index] ?? '']);
      else verified.failure = values[0] || 'It threw.';
    },
  );
  return verified;
}
