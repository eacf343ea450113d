#!/usr/bin/env node
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { checkCommand } from './check.ts';
import { compileCommand } from './compile.ts';
import { gradeCommand } from './grade.ts';
import { linkCommand } from './link.ts';
import { serveCommand } from './serve.ts';

const program = new Command('mirscope')
  .description(manifest.description)
  .version(manifest.version, '--version')
  .enablePositionalOptions()
  .addCommand(compileCommand, { isDefault: true })
  .addCommand(checkCommand)
  .addCommand(gradeCommand)
  .addCommand(linkCommand)
  .addCommand(serveCommand);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`mirscope: error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
