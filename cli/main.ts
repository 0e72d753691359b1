import { Command, InvalidArgumentError, Option } from 'commander';
import { isRefusal } from '../engine/model/refusal';
import { description, version } from '../package.json';
import { DEFAULT_ORIGIN, DEFAULT_PORT } from './defaults';

const WRONG_USAGE = 2;

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number from 0 to 65535.');
  return Number(text);
}

const dataOption = (): Option =>
  new Option('--data <dir>', 'where everything is stored (default: your user data folder)').env('MAPWRIGHT_DATA');
const urlOption = (): Option =>
  new Option('--url <address>', 'the server; MAPWRIGHT_TOKEN holds an API token')
    .env('MAPWRIGHT_URL')
    .default(DEFAULT_ORIGIN);

// Each command is imported when it runs, so that none pays for another's libraries.
const program = new Command('mapwright')
  .description(description)
  .version(version)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : WRONG_USAGE));

program
  .command('serve')
  .description('run the console')
  .option('--port <number>', 'the port to listen on', parsePort, DEFAULT_PORT)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .addOption(dataOption())
  .option('--no-jobs', 'leave loads, pulls, pushes and schedules to workers')
  .action(async (options) => {
    // Without it, Express would show a fault's stack to the client.
    process.env.NODE_ENV ??= 'production';
    await (await import('./commands/serve')).serve(options);
  });

program
  .command('worker')
  .description('run loads, pulls, pushes and schedules for servers on PostgreSQL and S3')
  .option('--port <number>', 'for /healthz and /metrics; 0 takes a free one', parsePort, 0)
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .addOption(dataOption())
  .action(async (options) => (await import('./commands/serve')).serve(options, 'worker'));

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
  .option('--approve', 'accept that a snapshot with unreadable rows ends what it lacks')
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

program
  .command('schemas')
  .description('write JSON Schemas for editors into a project folder')
  .argument('<project>')
  .action(async (project) => (await import('./commands/project')).schemasCommand(project));

program.commandsGroup('On a server’s workspace:');

program
  .command('upload')
  .description('add files to a source, and load')
  .argument('<files...>')
  .requiredOption('--source <name>', 'the source that they belong to')
  .option('--date <date>', 'their snapshot time (default: the date in each name, else now)')
  .addOption(new Option('--replace', 'exclude the other files that the source has for that date').conflicts('add'))
  .option('--add', 'keep those, as parts of one batch')
  .option('--load [category]', 'load, and wait for that; status 1 if it stops or is held')
  .option('--strict', 'status 1 if the load rejected anything')
  .option('--json', 'print the load as JSON')
  .addOption(urlOption())
  .action(async (files, options) => (await import('./commands/upload')).upload(files, options));

program
  .command('export')
  .description('write the workspace as a project folder')
  .argument('<project>')
  .option('--with-data', 'with its files, so that `build` gives the same graph')
  .option('--overwrite', 'replace the documents of an existing folder')
  .addOption(urlOption())
  .action(async (project, options) => (await import('./commands/project')).exportCommand(project, options));

program
  .command('import')
  .description('show how a project folder differs from the workspace, and apply that')
  .argument('<project>')
  .option('--apply [digest]', 'apply the differences; with a digest, only those that were shown with it')
  .option('--json', 'print JSON')
  .addOption(urlOption())
  .action(async (project, options) => (await import('./commands/project')).importCommand(project, options));

program.commandsGroup('On a server’s data folder:');

program
  .command('backup')
  .description('write everything to a tar file, whether or not the server is running')
  .argument('<file>', 'it is packed if its name ends in .gz')
  .addOption(dataOption())
  .action(async (file, options) => (await import('./commands/data-folder')).backupCommand(file, options));

program
  .command('restore')
  .description('make a new data folder from a backup')
  .argument('<file>')
  .addOption(dataOption())
  .action(async (file, options) => (await import('./commands/data-folder')).restoreCommand(file, options));

program
  .command('move')
  .description('copy a stopped server’s data to DATABASE_URL and STORE_URL')
  .addOption(dataOption())
  .action(async (options) => (await import('./commands/data-folder')).moveCommand(options));

program
  .command('reset-password')
  .description('print a link with which someone chooses a new password; stop the server first')
  .argument('<email>')
  .addOption(dataOption())
  .action(async (email, options) => (await import('./commands/data-folder')).resetPasswordCommand(email, options));

try {
  await program.parseAsync();
} catch (error) {
  // A system error, such as a missing file or a full disk, names its own cause.
  const isOurFault = !isRefusal(error) && !(error instanceof Error && 'syscall' in error);
  console.error(process.env.DEBUG ? error : `${isOurFault ? 'Mapwright failed: ' : ''}${(error as Error).message}`);
  process.exitCode = 1;
}
