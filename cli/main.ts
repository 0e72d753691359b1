import { Command, InvalidArgumentError, Option } from 'commander';
import { isRefusal } from '../engine/model/refusal';
import { description, version } from '../package.json';

const WRONG_USAGE = 2;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

// Each command is imported when it runs, so that none pays for another's libraries.
const program = new Command('mapwright')
  .description(description)
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : WRONG_USAGE));

program
  .command('serve')
  .description('run the console')
  .option('--port <number>', 'the port to listen on', parsePort, 4280)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .addOption(
    new Option('--data <dir>', 'where everything is stored (default: your user data folder)').env('MAPWRIGHT_DATA'),
  )
  .action(async (options) => {
    // React reads this as it loads, and is several times slower without it.
    process.env.NODE_ENV ??= 'production';
    await (await import('./commands/serve')).serve(options);
  });

program
  .command('inspect')
  .description('show how a file is read: its layout, columns and samples')
  .argument('<file>')
  .option('--sheet <name>', 'read this sheet of a workbook')
  .option('--rows', 'include every row')
  .option('--json', 'print JSON')
  .action(async (file, options) => (await import('./commands/inspect')).inspect(file, options));

program
  .command('automap')
  .description('suggest a property of an ontology for each column of a file')
  .argument('<file>')
  .requiredOption('--ontology <file>', 'an ontology document')
  .option('--entity <name>', 'the entity that each row is (default: the one that fits best)')
  .option('--sheet <name>', 'read this sheet of a workbook')
  .option('--json', 'print JSON')
  .action(async (file, options) => (await import('./commands/automap')).automap(file, options));

program
  .command('check')
  .description('check a project folder’s mappings against its ontology and files')
  .argument('<project>')
  .option('--json', 'print JSON')
  .action(async (project, options) => (await import('./commands/check')).check(project, options));

program
  .command('build')
  .description('check and load a project folder, and write the graph and the vault')
  .argument('<project>')
  .requiredOption('--out <dir>', 'a new or empty folder, or one that an earlier build wrote')
  .addOption(
    new Option('--format <format>')
      .choices(['parquet', 'csv', 'jsonl', 'neo4j', 'graphml', 'ntriples'])
      .default('parquet'),
  )
  .option(
    '--as-of <date>',
    'write the graph as it was on YYYY-MM-DD, or `now` (the default for the last three formats)',
  )
  .addOption(new Option('--history', 'write the full history (the default for the first three)').conflicts('asOf'))
  .option('--strict', 'exit with status 1 if anything was rejected')
  .action(async (project, options) => (await import('./commands/build')).build(project, options));

program
  .command('ask')
  .description('one copilot turn about a project folder; changes nothing')
  .argument('<project>')
  .argument('<message>')
  .option('--attach <file>', 'a file to attach')
  .option('--mapping <name>', 'ask as if in this mapping’s editor')
  .option('--json', 'print JSON')
  .action(async (project, message, options) => (await import('./commands/ask')).ask(project, message, options));

try {
  await program.parseAsync();
} catch (error) {
  // A system error, such as a missing file or a full disk, names its own cause.
  const isOurFault = !isRefusal(error) && !(error instanceof Error && 'syscall' in error);
  console.error(process.env.DEBUG ? error : `${isOurFault ? 'Mapwright failed: ' : ''}${(error as Error).message}`);
  process.exitCode = 1;
}
