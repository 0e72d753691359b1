// The manual's commands and examples, run as they are written.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, globSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { checkMapping } from '~/engine/model/check-mapping';
import { checkOntology } from '~/engine/model/check-ontology';
import { mappingSchema } from '~/engine/model/mapping';
import { ontologySchema } from '~/engine/model/ontology';
import { rulesSchema } from '~/engine/model/rules';
import { mappingOf } from '../support/documents';
import { testFolders } from '../support/engine';
import { testServer, tokenOf } from '../support/team';

const folder = testFolders();
const [programs, cwd] = [folder(), folder()];
symlinkSync(resolve('bin/mapwright.js'), join(programs, 'mapwright'));
cpSync('examples', join(cwd, 'examples'), { recursive: true });
const { server, admin } = await testServer();
const env = {
  ...process.env,
  PATH: programs + delimiter + process.env.PATH,
  MAPWRIGHT_URL: server.origin,
  MAPWRIGHT_TOKEN: await tokenOf(admin),
  MAPWRIGHT_DATA: server.dataFolder,
};

const blocksOf = (page, ...languages) =>
  [...readFileSync(`docs/${page}.md`, 'utf8').matchAll(/^```(\w*)\n(.*?)^```/gms)]
    .map(([, language, text]) => ({ language, text }))
    .filter(({ language }) => languages.includes(language));
const example = (page, language, index = 0) => blocksOf(page, language)[index].text;

const shell = async (script, at = cwd) =>
  (await promisify(execFile)('bash', ['-ec', `exec 2>&1\n${script}`], { cwd: at, env })).stdout;

test('the tutorial prints what it says', async () => {
  let printed = '';
  for (const { language, text } of blocksOf('tutorial', 'sh', 'text'))
    if (language === 'sh') printed = await shell(text);
    else for (const line of text.trim().split('\n')) expect(printed).toContain(line);
});

test('the commands of the other pages go on from there', async () => {
  await shell('cp 2025-03-31.csv 2025-03-31-staff.csv; cp 2025-03-31.csv staff.csv');
  expect(await shell(example('api', 'sh').replace(/^export .*/, ''))).toContain('Nothing has changed');
  const { id } = await admin.upload('staff.csv', readFileSync(join(cwd, 'staff.csv')));
  const answers = await shell(example('api', 'sh', 1).replace('THAT_ID', id).replace('Employee', 'Person'));
  expect(answers).toMatch(/"total":3/);
  expect(answers).not.toContain('"kind":');
  expect(await shell(example('config-as-code', 'sh'), folder())).toContain('The workspace is as the folder says.');
  expect(await shell(example('outputs', 'sh'))).toMatch(/\d+ nodes/);
  await shell(blocksOf('running', 'sh').find(({ text }) => text.includes('backup')).text);
  expect(existsSync(join(cwd, 'restored', 'mapwright.db'))).toBe(true);
});

test('the documents that it shows are valid', () => {
  const [ontology, mapping, rules] = blocksOf('formats', 'json').map(({ text }) => JSON.parse(text));
  const parsed = ontologySchema.parse(ontology);
  const issues = [...checkOntology(parsed), ...checkMapping(mappingOf(mapping.name, mapping), parsed)];
  expect(issues.filter(({ severity }) => severity === 'error')).toEqual([]);
  expect(rulesSchema.parse(rules)).toHaveLength(3);
  expect(mappingSchema.parse({ ...mapping, ...JSON.parse(`{${example('vault', 'json')}}`) }).vault.hubs).toHaveLength(
    2,
  );
});

test('every link leads somewhere', () => {
  const anchorsOf = (path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = globSync(['*.md', '{docs,examples}/*.md']).flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page} ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});
